//! The operators on rational sets that look at their shape: hulls, extreme points and gists.

use super::{Rational, RationalRelation};
use crate::error::{Error, Result};
use crate::geometry::hull::hull_of_polyhedra;
use crate::num::{Ratio, Row};
use crate::set::Extreme;
use crate::solve::{Generators, Polyhedron, System, Tableau};

impl Rational {
    pub fn convex_hull(&self) -> Result<Rational> {
        self.rewrite(|part| Ok(hull_of_polyhedra(&part.polyhedra)?.into_iter().collect()))
    }

    pub fn affine_hull(&self) -> Result<Rational> {
        self.rewrite(|part| {
            let Some(dims) = part.polyhedra.first().map(Polyhedron::dims) else { return Ok(Vec::new()) };
            let mut pool = Generators::default();
            for piece in &part.polyhedra {
                let flat = System { equalities: piece.system().equalities.clone(), inequalities: Vec::new() };
                pool.append(Generators::of(dims, &flat)?);
            }
            let origin = pool.vertices[0].clone();
            let directions =
                pool.vertices.drain(1..).map(|point| point.scaled(&origin.offset()) - origin.scaled(&point.offset()));
            pool.lines.extend(directions);
            Ok(Polyhedron::spanned_by(dims, &pool)?.into_iter().collect())
        })
    }

    /// The same points, with any two pieces merged whose union is convex.
    pub fn coalesce(&self) -> Result<Rational> {
        self.rewrite(|part| {
            let mut settled: Vec<Polyhedron> = Vec::new();
            for mut piece in part.polyhedra.iter().cloned() {
                let mut index = 0;
                while let Some(other) = settled.get(index) {
                    let pair = [other.clone(), piece.clone()];
                    match hull_of_polyhedra(&pair)? {
                        Some(hull) if hull.is_covered_by(&pair)? => {
                            settled.remove(index);
                            (piece, index) = (hull, 0);
                        }
                        _ => index += 1,
                    }
                }
                settled.push(piece);
            }
            Ok(settled)
        })
    }

    /// Drops the inequalities that are not needed inside `context`.
    pub fn gist(&self, context: &Rational) -> Result<Rational> {
        let (this, context) = self.aligned(context);
        this.rewrite(|part| {
            let Some(hull) = hull_of_polyhedra(context.disjuncts_in(&part.space))? else {
                return Ok(part.polyhedra.clone());
            };
            part.polyhedra.iter().filter_map(|piece| gist(piece, &hull).transpose()).collect()
        })
    }

    /// One point, which is an integer one if there is any.
    pub fn sample(&self) -> Result<Rational> {
        let integers = self.integer_points();
        if !integers.is_empty()? {
            return Rational::around(&integers.sample()?);
        }
        let Some(part) = self.parts().iter().find(|part| !part.polyhedra.is_empty()) else { return Ok(self.clone()) };
        let piece = &part.polyhedra[0];
        let tableau = Tableau::of(piece.system())?;
        let point =
            tableau.iter().flat_map(|tableau| (0..piece.dims()).map(|column| fix(column, &tableau.sample(column))));
        let system = System { equalities: point.collect(), inequalities: Vec::new() };
        let pieces = Polyhedron::new(piece.dims(), system)?.into_iter().collect();
        Ok(Rational::new(self.params().clone(), vec![RationalRelation::new(part.space.clone(), pieces)]))
    }

    /// The lexicographically first or last outputs, for each value of the parameters and inputs.
    pub fn lex_optimum(&self, extreme: Extreme) -> Result<Rational> {
        let side = if matches!(extreme, Extreme::Least) { 1 } else { -1 };
        self.rewrite(|part| {
            let first = self.params().len() + part.inputs();
            let is_parametric =
                part.polyhedra.iter().any(|piece| piece.system().rows().any(|row| row.uses_any(0..first)));
            if is_parametric && part.polyhedra.len() > 1 {
                return Err(Error::invalid(
                    "the optimum of a rational union with parameters or inputs need not be a closed set",
                )
                .with_help("take `poly` or `integers` of it first"));
            }
            // Without parameters the optimum is a vertex of one piece, and so that of their hull.
            let mut faces = Vec::from_iter(hull_of_polyhedra(&part.polyhedra)?);
            for column in first..self.params().len() + part.space.len() {
                faces =
                    faces.iter().map(|face| extreme_faces(face, column, side)).collect::<Result<Vec<_>>>()?.concat();
            }
            Ok(faces)
        })
    }
}

/// The equality `x[column] = value`.
fn fix(column: usize, value: &Ratio) -> Row {
    Row::var(column).scaled(value.denominator()) - value.numerator()
}

/// The points of `piece` where, given the columns before it, `column` meets a bound of this sign.
fn extreme_faces(piece: &Polyhedron, column: usize, side: i32) -> Result<Vec<Polyhedron>> {
    let Some(shadow) = Polyhedron::shadow(piece.dims(), piece.system().clone(), column + 1..piece.dims())? else {
        return Ok(Vec::new());
    };
    if shadow.system().equalities.iter().any(|row| row.uses(column)) {
        return Ok(vec![piece.clone()]);
    }
    let mut faces = Vec::new();
    for bound in shadow.system().inequalities.iter().filter(|row| row.sign(column) == side) {
        let mut face = piece.system().clone();
        face.equalities.push(bound.clone());
        faces.extend(Polyhedron::new(piece.dims(), face)?);
    }
    if faces.is_empty() {
        return Err(Error::unbounded("there is no optimum, because the set is unbounded in that direction"));
    }
    Ok(faces)
}

fn gist(piece: &Polyhedron, context: &Polyhedron) -> Result<Option<Polyhedron>> {
    let mut kept: Vec<Row> = piece.system().half_spaces().collect();
    for index in (0..kept.len()).rev() {
        let row = kept.remove(index);
        let mut rest = context.system().clone();
        rest.inequalities.extend_from_slice(&kept);
        let Some(mut tableau) = Tableau::of(&rest)? else { return Ok(None) };
        if tableau.minimum(&row)?.is_none_or(|least| least.signum() < 0) {
            kept.insert(index, row);
        }
    }
    Polyhedron::new(piece.dims(), System::of_inequalities(kept))
}
