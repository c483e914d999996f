//! Single dimensions of piecewise functions: fixing a parameter, renaming, and a variable as a function.

use super::piece::Formula;
use super::piecewise::{Batch, Part, Piecewise};
use super::{Polynomial, Quasi};
use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Params, Space, Tuple, params_without};
use crate::sorting::Sorting;

impl<T: Formula> Piecewise<T> {
    /// The function for this value of a parameter, which is then dropped.
    pub fn substitute(&self, param: usize, value: &Int) -> Result<Self> {
        let params = params_without(self.params(), &[param]);
        let image = |dim: usize| {
            if dim == param { Row::constant(value.clone()) } else { Row::var(dim - usize::from(dim > param)) }
        };
        let fix = |set: &Conjunct| {
            let mut fixed = set.clone();
            fixed.add_equality(Row::var(param) - value);
            fixed.project_out(param..param + 1).simplified()
        };
        let batch = |part: &Part<T>| {
            part.batch(|piece| {
                let formula =
                    piece.value.try_map(|function| function.composed(params.len() + part.space.len(), image))?;
                Ok((piece.domain.iter().filter_map(fix).collect(), formula))
            })
        };
        self.rebuilt(params.clone(), self.parts().iter().map(batch).collect::<Result<_>>()?)
    }

    /// The same columns under other names; `None` if two spaces would become one.
    pub fn renamed(&self, params: Params, space: impl Fn(&Space) -> Space) -> Option<Self> {
        let rename = |part: &Part<T>| Part { space: space(&part.space), pieces: part.pieces.clone() };
        let mut parts: Vec<Part<T>> = self.parts().iter().map(rename).collect();
        parts.order_by(|a, b| a.space.cmp(&b.space));
        let are_distinct = parts.is_sorted_by(|a, b| a.space < b.space);
        parts.extend(self.remembered().list().iter().map(|known| Part { space: space(known), pieces: Vec::new() }));
        are_distinct.then(|| self.with_parts(params, parts))
    }
}

impl Piecewise<Quasi> {
    /// `{ [x] -> x }`.
    pub fn coordinate() -> Result<Self> {
        let (line, value) = (Space::set(Tuple::flat(None, vec![None])), Quasi::plain(1, Polynomial::var(0)));
        Piecewise::of_disjoint([].into(), vec![Batch::uniform(line, &[Conjunct::universe(1)], &value)?])
    }
}
