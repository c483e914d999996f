//! A piecewise quasi-affine value in the place of a parameter, in a set, a map or a function.

use super::partial::zero;
use super::piece::{Formula, Piece};
use super::piecewise::{Batch, Piecewise};
use super::{Polynomial, Quasi};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::Row;
use crate::set::{Conjunct, FunctionPiece, Params, Relation, Union, is_subset};

/// What replaces one parameter.
struct Substitution {
    /// The new list.
    params: Params,
    /// The place of each old parameter in it; `None` for the one that is replaced.
    places: Vec<Option<usize>>,
    /// Pieces over the new parameters. Each value is a row of its floors and dimensions.
    cases: Vec<Piece<Quasi>>,
    /// Whether the value is undefined outside the cases.
    is_partial: bool,
}

impl Substitution {
    fn new(old: &Params, param: usize, value: &Piecewise<Quasi>) -> Result<Substitution> {
        if !value.everywhere().is_parameter_set() {
            return Err(Error::invalid("the value of a parameter cannot have a tuple")
                .with_help("write it in parameters, as in `[m] -> { 2m + 1 }`"));
        }
        let others = [&old[..param], &old[param + 1..]];
        let added = value.params().iter().filter(|name| !others.iter().any(|names| names.contains(name)));
        let params: Params = others[0].iter().chain(added).chain(others[1]).cloned().collect();
        let place = |index: usize| params.iter().position(|name| *name == old[index]).filter(|_| index != param);
        let places = (0..old.len()).map(place).collect();
        let value = value.with_params(&params)?;
        let (mut cases, outside) = (Vec::new(), value.everywhere().subtract(&value.domain())?);
        for Piece { domain, value } in value.pieces() {
            cases.push(Piece { domain: domain.clone(), value: as_whole(value, domain)? });
        }
        if !value.is_partial() {
            let gaps = outside.parts().iter().map(|part| part.disjuncts().to_vec());
            cases.extend(gaps.map(|domain| Piece { domain, value: zero(params.len()) }));
        }
        Ok(Substitution { is_partial: value.is_partial(), params, places, cases })
    }

    /// The new column of an old dimension; `None` for the parameter that is replaced.
    fn place(&self, dim: usize) -> Option<usize> {
        self.places.get(dim).copied().unwrap_or_else(|| Some(dim - self.places.len() + self.params.len()))
    }

    /// The points, with so many `dims`, that `case` takes into one of `sets`.
    fn preimage(&self, case: &Piece<Quasi>, sets: &[Conjunct], dims: usize) -> Result<Vec<Conjunct>> {
        let (mut preimage, value_column) = (Vec::new(), self.params.len());
        for domain in &case.domain {
            let mut domain = domain.clone();
            let values = Vec::from_iter(case.value.within(&mut domain).as_affine());
            let Some(graph) = (FunctionPiece { domain, values }).graph() else { continue };
            // The old parameter is one more dimension, the last, until its value has replaced it.
            let graph = graph.embedded(dims + 1, |dim| if dim == value_column { dims } else { dim });
            for set in sets {
                budget::check()?;
                let both = set.embedded(dims + 1, |dim| self.place(dim).unwrap_or(dims)).intersect(&graph);
                preimage.extend(both.project_out(dims..dims + 1).simplified());
            }
        }
        Ok(preimage)
    }

    /// `function` with the value of `case` put in, in so many `dims`.
    fn composed(&self, case: &Piece<Quasi>, function: &Quasi, dims: usize) -> Result<Quasi> {
        let value = case.value.embedded(dims, |dim| dim)?;
        let row = value.polynomial().as_affine().expect("the value of a case is affine");
        function.composed_among(value.floor_table(), |dim| self.place(dim).map_or_else(|| row.clone(), Row::var))
    }
}

/// The same values on `domain` with whole coefficients, or an error if they are not whole and affine.
fn as_whole(value: &Quasi, domain: &[Conjunct]) -> Result<Quasi> {
    let Some(numerator) = value.polynomial().as_affine().filter(|_| value.infinity().is_none()) else {
        return Err(Error::invalid("the value of a parameter has to be affine and finite")
            .with_help("it may have floors and pieces, but no product, as in `[m] -> { 2m + floor(m/4) }`"));
    };
    let (mut floors, denominator) = (value.floor_table(), value.polynomial().denominator());
    let quotient = floors.floor_of(numerator.clone(), denominator.clone());
    let remainder = Quasi::new(&floors, Polynomial::from(&(numerator - quotient.scaled(denominator))));
    let mut whole = Conjunct::universe(value.dims());
    let remainder = remainder.within(&mut whole).as_affine().unwrap_or_default();
    whole.add_equality(remainder);
    if !is_subset(domain, &Vec::from_iter(whole.simplified()))? {
        return Err(Error::invalid("the value of a parameter has to be an integer, and this one can be a fraction")
            .with_help("round it, as in `[m] -> { floor(m/2) }`"));
    }
    Ok(Quasi::new(&floors, Polynomial::from(&quotient)))
}

impl Union {
    /// The elements for this value of a parameter, whose place the new parameters of `value` take.
    pub fn substitute_affine(&self, param: usize, value: &Piecewise<Quasi>) -> Result<Union> {
        let (substitution, mut parts) = (Substitution::new(self.params(), param, value)?, Vec::new());
        let params = substitution.params.len();
        for part in self.with_empty_parts().parts() {
            let mut disjuncts = Vec::new();
            for case in &substitution.cases {
                disjuncts.append(&mut substitution.preimage(case, part.disjuncts(), params + part.space().len())?);
            }
            parts.push(Relation::new(part.space().clone(), params, disjuncts));
        }
        Ok(Union::new(substitution.params, Vec::new()).with_parts(parts))
    }
}

impl<T: Formula + From<Quasi>> Piecewise<T> {
    /// The function for this value of a parameter, whose place the new parameters of `value` take.
    pub fn substitute_affine(&self, param: usize, value: &Piecewise<Quasi>) -> Result<Self> {
        let (substitution, mut batches) = (Substitution::new(self.params(), param, value)?, Vec::new());
        for part in self.parts() {
            let dims = substitution.params.len() + part.space.len();
            for case in &substitution.cases {
                for piece in &part.pieces {
                    let formula = piece.value.try_map(|function| substitution.composed(case, function, dims))?;
                    let domain = substitution.preimage(case, &piece.domain, dims)?;
                    batches.push(Batch::uniform(part.space.clone(), &domain, &formula)?);
                }
            }
            batches.push(Batch::empty(part.space.clone()));
        }
        let result = self.rebuilt(substitution.params, batches)?;
        if !substitution.is_partial || self.is_partial() {
            return Ok(result);
        }
        // The zeros of a fold are of its own kind.
        let zero = |dims: usize| match self.pieces().next() {
            Some(piece) => piece.value.with_functions(vec![zero(dims)]),
            None => zero(dims).into(),
        };
        result.defined_on(&self.everywhere().substitute_affine(param, value)?, &zero)
    }
}
