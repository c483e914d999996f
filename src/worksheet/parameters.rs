//! The parameters of a value, and a slider for each.

use serde_json::{Value as Json, json};
use zpoly_sets::count::{Formula, Piecewise};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Name, Points, Union, points};

use crate::eval::Value;
use crate::render::page::{near, used_parameters};

/// The sizes that make a readable picture, of up to two dimensions and of more.
const USUAL: [i64; 2] = [6, 3];
/// A slider goes from 0 to here, if its first value lies between them.
const REACH: i64 = 24;

pub struct Parameter {
    pub name: Name,
    /// A value at which there is something to see.
    pub initial: Int,
    /// Whether it takes more than one value.
    pub is_open: bool,
}

impl Parameter {
    pub fn slider(&self) -> Json {
        let is_usual = (Int::ZERO..Int::from(REACH)).contains(&self.initial);
        let least = if is_usual { Int::ZERO } else { &self.initial - REACH / 2 };
        // They are strings, since JavaScript rounds large numbers.
        json!({ "name": &*self.name, "initial": self.initial.to_string(), "least": least.to_string(), "steps": REACH })
    }
}

/// The items of a list, or else the value alone. A flag such as that of `(closure, True)` is left out.
pub fn items(value: &Value) -> &[Value] {
    match value.flagged().unwrap_or(value) {
        Value::List(items) => items,
        other => std::slice::from_ref(other),
    }
}

/// Whether it is sets and maps, a function that is more than a number, or a rational set without parameters.
pub fn has_figure(value: &Value) -> bool {
    match items(value) {
        [] => false,
        [function @ (Value::Polynomial(_) | Value::Fold(_) | Value::Quotient(_))] => function.as_number().is_none(),
        [Value::RationalSet(set)] => set.params().is_empty(),
        all => all.iter().all(|item| item.flagged().unwrap_or(item).as_union().is_some()),
    }
}

/// The parameters that the value depends on. Together, their initial values leave each item some point if they can.
pub fn parameters(value: &Value) -> Result<Vec<Parameter>> {
    let (mut common, mut used, mut is_flat) = (None::<Union>, Vec::new(), true);
    for item in items(value) {
        let domain = match item.flagged().unwrap_or(item) {
            Value::Polynomial(function) => domain_of(function, &mut used),
            Value::Fold(function) => domain_of(function, &mut used),
            Value::Quotient(function) => domain_of(function, &mut used),
            other => other.as_union().cloned().unwrap_or_default(),
        };
        for part in domain.parts() {
            used.extend(used_parameters(part).into_iter().map(|column| domain.params()[column].clone()));
            is_flat &= part.space().input().into_iter().chain(part.space().output()).all(|tuple| tuple.len() < 3);
        }
        let own = domain.parameter_set();
        common = Some(match common {
            None => own,
            Some(others) => match others.intersect(&own)? {
                both if both.is_empty()? => others.union(&own),
                both => both,
            },
        });
    }
    let common = common.unwrap_or_default();
    let all: Vec<Conjunct> = common.parts().iter().flat_map(|part| part.disjuncts()).cloned().collect();
    let (mut left, usual) = (all.clone(), Int::from(USUAL[usize::from(!is_flat)]));
    let mut parameters = Vec::new();
    for (column, name) in common.params().iter().enumerate().filter(|(_, name)| used.contains(name)) {
        let initial = near(&left, column, &usual)?;
        left.iter_mut().for_each(|set| set.add_equality(&Row::var(column) - &initial));
        parameters.push(Parameter { name: name.clone(), initial, is_open: takes_several_values(&all, column)? });
    }
    Ok(parameters)
}

/// Where `function` is defined. The parameters of its formulas are added to `used`.
fn domain_of<T: Formula>(function: &Piecewise<T>, used: &mut Vec<Name>) -> Union {
    let formulas = || function.pieces().flat_map(|piece| piece.value.functions());
    let params = function.params().iter().enumerate();
    used.extend(params.filter(|(column, _)| formulas().any(|it| it.uses(*column))).map(|(_, name)| name.clone()));
    function.domain()
}

fn takes_several_values(sets: &[Conjunct], column: usize) -> Result<bool> {
    let alone =
        sets.iter().filter_map(|set| set.project_out(column + 1..set.dims()).project_out(0..column).simplified());
    Ok(!matches!(points(&alone.collect::<Vec<_>>(), 1)?, Points::All(_)))
}
