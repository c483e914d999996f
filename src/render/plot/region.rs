//! What a picture shows of a rational set beyond its integer points: its polyhedra, and the lattice around them.

use zpoly_notation::print::names::Names;
use zpoly_notation::readable::chains::Numbers;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::geometry::rational::RationalRelation;
use zpoly_sets::num::{Int, Ratio, Row};
use zpoly_sets::set::{Conjunct, Name, Part as _};
use zpoly_sets::solve::Tableau;

use super::gather::{Contents, Role, not_fixed, too_large};

/// The least and the greatest value of each coordinate of one polyhedron.
pub type Extent = Vec<[Ratio; 2]>;

impl Contents {
    /// Gives the last part, which holds the integer points of `region`, its polyhedra.
    pub(super) fn add_region(&mut self, params: &[Name], region: &RationalRelation) -> Result<()> {
        let (names, last) = (Names::new(params, region.space()), self.parts.len() - 1);
        if self.parts[last].role != Role::Points {
            let help = "write `integers` before it to draw the arrows between its integer points";
            return Err(
                Error::invalid("cannot plot a rational map, but for the graph of one between lines").with_help(help)
            );
        }
        let (mut extents, mut boundaries) = (Vec::new(), Vec::new());
        for polyhedron in region.polyhedra() {
            let (system, mut extent) = (polyhedron.system(), Vec::new());
            let mut tableau = Tableau::of(system)?.expect("a polyhedron is not empty");
            let is_used = |column: &usize| *column >= params.len() || system.rows().any(|row| row.uses(*column));
            for column in (0..polyhedron.dims()).filter(is_used) {
                let ends = tableau.minimum(&Row::var(column))?.zip(tableau.maximum(&Row::var(column))?);
                match (params.get(column), ends) {
                    (None, Some((least, most))) => extent.push([least, most]),
                    (None, None) => {
                        return Err(too_large(
                            &format!("`{}` has no end", self.parts[last].label),
                            params,
                            region.space(),
                        ));
                    }
                    (Some(name), Some((least, most)))
                        if least == most
                            && least.is_integer()
                            && *self.parameters.entry(name.clone()).or_insert(least.floor()) == least.floor() => {}
                    (Some(name), _) => {
                        return Err(not_fixed(&Vec::from_iter(polyhedron.integer_points()), &[(column, name)])?);
                    }
                }
            }
            extents.push(extent);
            let set = Conjunct::new(polyhedron.dims(), system.clone());
            boundaries.push(self.boundary(&set, params, &names, Numbers::Fractions)?);
        }
        let part = &mut self.parts[last];
        part.lattice_corners = extents.iter().flat_map(corners).collect();
        (part.extents, part.boundaries) = (extents, boundaries);
        Ok(())
    }
}

/// The lattice points below and above an extent, and a neighbour of the first, so that no axis takes longer steps.
fn corners(extent: &Extent) -> [Vec<Int>; 3] {
    let corner = |round: fn(&[Ratio; 2]) -> Int| extent.iter().map(round).collect();
    [corner(|ends| ends[0].floor()), corner(|ends| ends[1].ceil()), corner(|ends| ends[0].floor() + 1)]
}
