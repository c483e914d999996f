//! The closed convex hull of a union of polyhedra.
//!
//! The hull is spanned by the generators of all the polyhedra. But a product has as many vertices as
//! its factors' numbers multiplied, as a box has `2^d` corners, so large products go another way. A
//! point of the hull is a weighted mean of one point from each polyhedron. For given weights the
//! factors are independent, so the hull is the projection of their *Cayley polyhedra*, which pair a
//! factor's coordinates with the weights and have few vertices.
//!
//! E. Balas, "Disjunctive programming: properties of the convex hull of feasible points", 1998.

use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Union};
use crate::solve::{Context, Generators, Polyhedron, System, hull_equalities};

/// Up to this many vertices for each polyhedron, listing them is cheaper than projecting out the
/// weights.
const FEW_VERTICES: usize = 64;

/// One conjunct without floors or existentials around each space's part.
pub fn convex_hull(union: &Union) -> Result<Union> {
    union.rewrite(|part| {
        let mut polyhedra = Vec::new();
        for set in part.disjuncts() {
            polyhedra.extend(tightened_relaxation(set)?);
        }
        Ok(hull_of_polyhedra(&polyhedra)?.and_then(|hull| hull.integer_points()).into_iter().collect())
    })
}

/// A polyhedron within the affine hull of `set`, with each facet moved in to touch an integer
/// point; `None` if there is no such point.
fn tightened_relaxation(set: &Conjunct) -> Result<Option<Polyhedron>> {
    let Some(mut context) = Context::new(set)? else { return Ok(None) };
    let hull = hull_equalities(std::slice::from_mut(&mut context), set.dims())?;
    let (Some((_, equalities)), Some(relaxation)) = (hull, Polyhedron::around(set)?) else { return Ok(None) };
    let mut inequalities = relaxation.system().inequalities.clone();
    for row in &mut inequalities {
        let slack = context.minimum(row)?.unwrap_or_default();
        row.add_offset(&-slack);
    }
    Polyhedron::new(set.dims(), System { equalities, inequalities })
}

/// The closed convex hull; `None` if the list is empty.
pub fn hull_of_polyhedra(polyhedra: &[Polyhedron]) -> Result<Option<Polyhedron>> {
    let [first, _, ..] = polyhedra else { return Ok(polyhedra.first().cloned()) };
    let dims = first.dims();
    let factors = factors(polyhedra);
    let mut generators: Vec<Vec<Generators>> = Vec::new();
    for polyhedron in polyhedra {
        generators.push(factors.iter().map(|columns| factor_generators(polyhedron, columns)).collect::<Result<_>>()?);
    }
    let corners = |own: &Vec<Generators>| own.iter().map(|factor| factor.vertices.len()).fold(1, usize::saturating_mul);
    if factors.len() > 1
        && generators.iter().map(corners).fold(0, usize::saturating_add) > FEW_VERTICES * polyhedra.len()
    {
        return hull_by_factors(dims, &factors, &generators);
    }
    let mut all = Generators::default();
    for own in generators {
        all.append(product(&factors, own));
    }
    Polyhedron::spanned_by(dims, &all)
}

/// The finest groups of columns such that no constraint uses two.
fn factors(polyhedra: &[Polyhedron]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = (0..polyhedra[0].dims()).map(|column| vec![column]).collect();
    for row in polyhedra.iter().flat_map(|polyhedron| polyhedron.system().rows()) {
        let linked = groups.extract_if(.., |group| group.iter().any(|&column| row.uses(column))).flatten().collect();
        groups.push(linked);
    }
    groups
}

/// The generators of one factor, whose coordinate `i` is column `columns[i]`.
fn factor_generators(polyhedron: &Polyhedron, columns: &[usize]) -> Result<Generators> {
    let mut system =
        polyhedron.system().map_rows(|row| row.filter_remap(|used| columns.iter().position(|&c| c == used)));
    system.equalities.retain(|row| !row.is_constant());
    system.inequalities.retain(|row| !row.is_constant());
    Generators::of(columns.len(), &system)
}

fn product(factors: &[Vec<usize>], generators: Vec<Generators>) -> Generators {
    let mut whole = Generators { vertices: vec![Row::constant(Int::ONE)], ..Generators::default() };
    for (columns, factor) in factors.iter().zip(generators) {
        let mut factor = factor.map_rows(|row| row.remap(|index| columns[index]));
        let sum = |a: &Row, b: &Row| a.scaled(&b.offset()) + b.linear().scaled(&a.offset());
        let corners = std::mem::take(&mut factor.vertices);
        whole.vertices = whole.vertices.iter().flat_map(|a| corners.iter().map(move |b| sum(a, b))).collect();
        whole.append(factor);
    }
    whole
}

fn hull_by_factors(dims: usize, factors: &[Vec<usize>], generators: &[Vec<Generators>]) -> Result<Option<Polyhedron>> {
    let weights = generators.len();
    let mut system = System::default();
    for (index, columns) in factors.iter().enumerate() {
        let mut cayley = Generators::default();
        for (polyhedron, own) in generators.iter().enumerate() {
            let weight = Row::var(columns.len() + polyhedron);
            cayley.append(own[index].map_rows(|row| row + weight.scaled(&row.offset())));
        }
        let place = |column: usize| columns.get(column).copied().unwrap_or_else(|| dims + column - columns.len());
        let mut own = cayley.constraints(columns.len() + weights)?.map_rows(|row| row.remap(place));
        system.equalities.append(&mut own.equalities);
        system.inequalities.append(&mut own.inequalities);
    }
    Polyhedron::shadow(dims + weights, system, dims..dims + weights)
}
