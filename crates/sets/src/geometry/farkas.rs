//! From a set to the affine forms that are non-negative on it, and back.
//!
//! By Farkas' lemma a form is non-negative on a polyhedron exactly if it is so at each vertex, does
//! not fall along any ray and is constant along each line. So the generators of either side are
//! the constraints of the other.
//!
//! A. Schrijver, "Theory of linear and integer programming", 1986, chapter 7.

use super::rational::{Rational, RationalRelation};
use crate::error::{Error, Result};
use crate::num::Row;
use crate::set::{Name, Params, Part, Space, Tuple};
use crate::solve::{Generators, Polyhedron, System};

/// Starts the name of a variable's coefficient.
const PREFIX: &str = "c_";

/// `coefficients[[c_cst, c_n] -> S[c_i]]` for the forms `c_cst + c_n*n + c_i*i` that are
/// non-negative on each space's part.
pub fn coefficients(set: &Rational) -> Result<Rational> {
    let prefixed = |name: &str| Name::from(format!("{PREFIX}{name}"));
    let names = ["cst"].into_iter().chain(set.params().iter().map(|name| &**name));
    let fixed = Tuple::flat(None, names.map(|name| Some(prefixed(name))).collect());
    let mut parts = Vec::new();
    for part in set.with_empty_parts().parts() {
        let tuple = part.space().output().map_or(Tuple::flat(None, Vec::new()), |tuple| renamed(tuple, &prefixed));
        let space = Space::set(Tuple::pair(Some("coefficients".into()), fixed.clone(), tuple));
        // As in iscc, a space without points gives no forms.
        let cone =
            if part.disjuncts().is_empty() { None } else { Polyhedron::new(space.len(), pooled(part)?.farkas_cone())? };
        parts.push(RationalRelation::new(space, cone.into_iter().collect()));
    }
    Ok(Rational::default().with_parts(parts))
}

/// The points at which all the forms of each space are non-negative.
pub fn solutions(forms: &Rational) -> Result<Rational> {
    let plain = |name: &str| Name::from(name.strip_prefix(PREFIX).filter(|rest| is_name(rest)).unwrap_or(name));
    let mut all = Rational::new([].into(), Vec::new());
    for part in forms.parts() {
        let halves = part.space().output().and_then(Tuple::halves);
        let Some((fixed, tuple)) = halves.filter(|(fixed, _)| fixed.len() > 0 && forms.params().is_empty()) else {
            return Err(Error::invalid("`solutions` needs pairs of coefficients, without parameters")
                .with_help("write them as `coefficients` does: `{ rat: [[c_cst, c_n] -> [c_i]] : ... }`"));
        };
        let constraint = |generator: &Row| generator.linear().remove_columns(0..1) + &generator.get(0);
        let Generators { vertices, rays, lines } = pooled(part)?;
        let system = System {
            equalities: lines.iter().map(constraint).collect(),
            inequalities: vertices.iter().chain(&rays).map(constraint).collect(),
        };
        let pieces = Polyhedron::new(part.space().len() - 1, system)?.into_iter().collect();
        let part = RationalRelation::new(Space::set(renamed(tuple, &plain)), pieces);
        all = all.union(&Rational::new(parameter_names(&fixed.variables()[1..], &plain), vec![part]));
    }
    Ok(all)
}

fn pooled(part: &RationalRelation) -> Result<Generators> {
    let mut pool = Generators::default();
    for piece in part.disjuncts() {
        pool.append(piece.generators()?);
    }
    Ok(pool)
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// A different name for each variable.
fn parameter_names(variables: &[Option<Name>], rename: &dyn Fn(&str) -> Name) -> Params {
    let mut names: Vec<Name> = Vec::new();
    for (position, variable) in variables.iter().enumerate() {
        let mut name = variable.as_deref().map_or_else(|| format!("p{position}").into(), rename);
        while names.contains(&name) {
            name = format!("{name}'").into();
        }
        names.push(name);
    }
    names.into()
}

fn renamed(tuple: &Tuple, rename: &dyn Fn(&str) -> Name) -> Tuple {
    let name = tuple.name().cloned();
    match tuple.halves() {
        Some((first, second)) => Tuple::pair(name, renamed(first, rename), renamed(second, rename)),
        None => Tuple::flat(name, tuple.variables().iter().map(|variable| variable.as_deref().map(rename)).collect()),
    }
}
