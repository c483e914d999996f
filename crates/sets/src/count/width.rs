//! The lattice width: the least extent of a polyhedron along an integer direction.
//!
//! In a chamber, the extent along one direction is affine in the parameters, so the width is
//! concave. A direction that is the best at each generator of a region is therefore the best
//! throughout. The search keeps a list of directions, and checks the generators of the region in
//! which each leads; an integer program either confirms it there or supplies a better one.
//!
//! F. Eisenbrand, G. Shmonin, "Parametric integer programming in fixed dimension",
//! Mathematics of Operations Research 33(4), 2008.

use super::chambers::{Chambers, Vertex};
use super::fibres::Layout;
use super::overlay::Term;
use super::piece::Formula;
use super::piecewise::{Batch, Piecewise};
use super::vertices::convex_hull;
use super::vertices::rational_vertices;
use super::{Infinity, Polynomial, Quasi};
use crate::budget;
use crate::error::{Error, Result};
use crate::geometry::rational::{Rational, RationalRelation};
use crate::num::{Int, Ratio, Row};
use crate::set::{Conjunct, Part, Relation, Space, Union};
use crate::solve::{Context, Generators, System};

/// The width of the convex hull of `set`, within the lattice that its equalities leave.
pub fn lattice_width(set: &Union) -> Result<Piecewise<Quasi>> {
    let terms = match set.parts() {
        [] => Vec::new(),
        [part] => widths(part)?,
        _ => {
            return Err(
                Error::invalid("a width needs a set in one space").with_help("pick one, as in `X * { S[i, j] }`")
            );
        }
    };
    Piecewise::of_disjoint(set.params().clone(), vec![Batch { space: Space::params(), terms, may_overlap: false }])
}

/// The width of the convex hull of a rational set, for whole values of the parameters. The hull is scaled until its
/// vertices are integer points, so that its integer points have the same hull.
pub fn rational_lattice_width(set: &Rational) -> Result<Piecewise<Quasi>> {
    let (hull, params) = (set.convex_hull()?, set.params().len());
    let mut scale = Int::ONE;
    for vertex in rational_vertices(&hull)? {
        let coordinates = vertex.pieces().flat_map(|piece| piece.value.functions());
        scale = coordinates.fold(scale, |scale, coordinate| scale.lcm(coordinate.polynomial().denominator()));
    }
    // A hull that holds a line has no vertex, but its generators have a point on each of its least faces.
    for piece in hull.parts().iter().flat_map(RationalRelation::polyhedra) {
        scale = piece.generators()?.vertices.iter().fold(scale, |scale, point| scale.lcm(&point.offset()));
    }
    let scaled = |part: &RationalRelation| {
        let scaled_row = |row: &Row| row - row.truncated(params) + row.truncated(params).scaled(&scale);
        let sets =
            part.polyhedra().iter().map(|piece| Conjunct::new(piece.dims(), piece.system().map_rows(scaled_row)));
        Relation::new(Part::space(part).clone(), params, sets.filter_map(Conjunct::simplified).collect())
    };
    let points = Union::new(set.params().clone(), hull.parts().iter().map(scaled).collect());
    lattice_width(&points)?.scaled(&Ratio::new(Int::ONE, scale))
}

fn widths(part: &Relation) -> Result<Vec<Term<Quasi>>> {
    let (params, mut terms) = (part.params().end, Vec::new());
    let Some(hull) = convex_hull(part)? else { return Ok(terms) };
    let (layout, fibres) = Layout::of(&hull, &Quasi::constant(part.dims(), Ratio::ZERO), params)?;
    let Some(mut fibres) = fibres.normalized(&layout, false)?.filter(|fibres| !fibres.variables.is_empty()) else {
        return Ok(terms);
    };
    let variables = fibres.variables.clone();
    let (polyhedron, others, endless) = loop {
        let (polyhedron, others) = fibres.split_off(&variables, &layout)?;
        let Generators { rays, lines, .. } = Generators::of(variables.len(), &polyhedron.recession_cone())?;
        // A direction of finite extent is orthogonal to each line, so a half of the line serves as well.
        match lines.first().and_then(Row::last) {
            Some(axis) => fibres.set.add_inequality(Row::var(variables[axis])),
            None => break (polyhedron, others, rays),
        }
    };
    let Chambers { chambers, vertices, .. } = polyhedron.chambers()?;
    for chamber in chambers {
        let region = fibres.without(&variables, [&chamber.walls[..], &others].concat(), Polynomial::ZERO);
        let vertices: Vec<&Vertex> = chamber.vertices.iter().map(|&vertex| &vertices[vertex]).collect();
        let scale = vertices.iter().fold(Int::ONE, |scale, vertex| scale.lcm(&vertex.cone.index));
        let search = Search { vertices, scale, dims: variables.len(), endless: &endless };
        let extents = search.least_extents(params, region.set.system())?;
        if extents.is_empty() {
            terms.extend(
                layout.domain(&region).map(|set| Term { set, value: Quasi::infinite(params, Infinity::Positive) }),
            );
        }
        for (index, extent) in extents.iter().enumerate() {
            let mut region = region.clone();
            for (other, rival) in extents.iter().enumerate() {
                region.set.add_inequality(rival - extent - i64::from(other < index));
            }
            let value = Quasi::plain(params, Polynomial::quotient(extent, &search.scale));
            terms.extend(layout.domain(&region).map(|set| Term { set, value }));
        }
    }
    Ok(terms)
}

/// The search in one chamber. Extents are multiplied by `scale`, which makes them whole.
struct Search<'a> {
    vertices: Vec<&'a Vertex>,
    scale: Int,
    dims: usize,
    /// The rays of the polyhedron.
    endless: &'a [Row],
}

impl Search<'_> {
    /// Extents whose minimum is the width throughout `chamber`; none if the width is infinite.
    fn least_extents(&self, params: usize, chamber: &System) -> Result<Vec<Row>> {
        let (mut extents, mut confirmed) = (Vec::<Row>::new(), 0);
        while confirmed < extents.len().max(1) {
            budget::check()?;
            let (mut region, leader) = (chamber.clone(), extents.get(confirmed).cloned());
            region.inequalities.extend(extents.iter().map(|rival| rival - &extents[confirmed]));
            let Generators { vertices, rays, lines } = Generators::of(params, &region)?;
            let mut better = None;
            for generator in vertices.into_iter().chain(rays).chain(lines.into_iter().flat_map(|line| [-&line, line])) {
                better =
                    self.best_direction(&generator, leader.as_ref())?.and_then(|direction| self.extent(&direction));
                if better.is_some() {
                    break;
                }
            }
            confirmed += usize::from(better.is_none());
            extents.extend(better);
        }
        Ok(extents)
    }

    fn height(&self, vertex: &Vertex, direction: &Row) -> Row {
        vertex.height(direction).scaled(&self.scale.div_floor(&vertex.cone.index))
    }

    /// The extent along `direction`, in the parameters; `None` if it is infinite.
    fn extent(&self, direction: &Row) -> Option<Row> {
        let end = |sign| {
            let is_end = |vertex: &&&Vertex| vertex.cone.rays.iter().all(|ray| ray.dot(direction).signum() != sign);
            self.vertices.iter().find(is_end).map(|vertex| self.height(vertex, direction))
        };
        Some(end(1)? - end(-1)?)
    }

    /// The direction of least extent at a generator of the parameters, if it beats `leader`.
    /// The unknowns are the direction, and then the least and the greatest height along it.
    fn best_direction(&self, generator: &Row, leader: Option<&Row>) -> Result<Option<Row>> {
        let value = |row: &Row| row.at_generator(generator);
        let (low, high) = (Row::var(self.dims), Row::var(self.dims + 1));
        let mut system = System { equalities: self.endless.to_vec(), inequalities: Vec::new() };
        for vertex in &self.vertices {
            let height =
                Row::from_coefficients((0..self.dims).map(|axis| value(&self.height(vertex, &Row::var(axis)))));
            system.inequalities.extend([&height - &low, &high - height]);
        }
        let (extent, mut least, mut best) = (high - low, leader.map(value), None);
        for first in (0..self.dims).rev() {
            let mut directions = Conjunct::new(self.dims + 2, system.clone());
            (0..first).for_each(|axis| directions.add_equality(Row::var(axis)));
            directions.add_inequality(Row::var(first) - 1);
            least.iter().for_each(|least| directions.add_inequality(-&extent + least - 1));
            if let Some(mut context) = Context::new(&directions)?
                && let Some(minimum) = context.minimum(&extent)?
                && let Some(mut optimal) = context.case(-&extent + &minimum)?
            {
                (least, best) = (Some(minimum), optimal.point()?.map(|point| point.truncated(self.dims)));
            }
        }
        Ok(best)
    }
}
