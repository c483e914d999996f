//! Single dimensions of piecewise functions: fixing one or all, renaming, and a variable as a function.

use super::piece::Formula;
use super::piecewise::{Batch, Part, Piecewise};
use super::{Number, Polynomial, Quasi};
use crate::error::{Error, Result};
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

    /// The value for these parameters, in their order, and then for these coordinates of its one tuple.
    /// It is `None` where there is no value.
    pub fn value_for(&self, arguments: &[Int]) -> Result<Option<Number>> {
        let everywhere = self.everywhere();
        let [relation] = everywhere.parts() else {
            return Err(Error::invalid("the function has several tuples, so numbers alone do not name a point")
                .with_help("give the point as a set, as in `Q @ { A[1, 2] }`"));
        };
        if arguments.len() != relation.dims() {
            let variables = relation.space().output().map_or(&[][..], Tuple::variables);
            let params = self.params().iter().map(|name| &**name);
            let names: Vec<&str> = params.chain(variables.iter().map(|name| name.as_deref().unwrap_or("_"))).collect();
            let wanted = match names.len() {
                0 => "no number".to_string(),
                1 => format!("1 number, for ({})", names[0]),
                count => format!("{count} numbers, for ({})", names.join(", ")),
            };
            return Err(Error::invalid(format!("the function takes {wanted}, but got {}", arguments.len())));
        }
        let point = Row::from_coefficients(arguments.iter().cloned());
        Ok(self.part(relation.space()).map_or(self.value_outside(), |part| self.value_at(part, &point)))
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
