//! An innermost loop that counts in the type of one of the source's counters.
//!
//! Compilers do not vectorise a loop whose subscripts come from cutting a `long long` down to an `int`,
//! since that might wrap around. So such a loop steps through the counter itself. That cannot overflow
//! if a statement runs with each of its values and the original loop took the same steps.

use zpoly_loops::codegen::program::{Comparison, Condition, Loop, Sum, Term};
use zpoly_sets::num::Int;

use super::plan::{Call, Plan};
use super::text::Names;
use crate::source::Variable;

pub struct Narrow<'a> {
    pub name: String,
    pub counter: &'a Variable,
    /// The counter in terms of the iterators: `direction` times the loop's own, plus `rest`.
    pub value: &'a Sum,
    pub direction: Int,
    pub rest: Sum,
    /// The counter's first value, and the bound that it does not pass.
    pub ends: [Sum; 2],
}

impl Plan<'_> {
    /// The variables that count the loops around a call, each with its value.
    pub fn counters<'s>(&self, (site, arguments): Call<'s>) -> impl Iterator<Item = (usize, &'s Sum)> {
        self.source.statements[site.statement].loops.iter().map(|&at| self.source.loops[at].counter).zip(arguments)
    }

    /// The counter that an innermost loop can step through, if there is one.
    pub fn narrow<'s>(&'s self, nest: &'s Loop, names: &Names) -> Option<Narrow<'s>> {
        let Some(Condition::Compare(_, comparison, bound)) = &nest.condition else { return None };
        let last = bound.clone().plus(&-Int::ONE, &Int::from(i64::from(*comparison == Comparison::Less)).into());
        let unconditional = nest.body.iter().filter_map(|statement| self.call(statement));
        let mut candidates =
            unconditional.flat_map(|(site, values)| self.source.statements[site.statement].loops.iter().zip(values));
        candidates.find_map(|(&original, value)| {
            let original = &self.source.loops[original];
            let (counter, direction) =
                (&self.source.variables[original.counter], Int::from(i64::from(original.step.signum())));
            let rest = value.clone().plus(&-&direction, &Term::Iterator(nest.iterator).into());
            let is_narrow = counter.element_size.is_some_and(|bytes| bytes <= 4);
            (is_narrow && original.step.abs() == nest.step && !rest.uses(nest.iterator)).then(|| Narrow {
                name: if self.is_free(nest, counter, value) {
                    counter.c_name.clone()
                } else {
                    names.iterator(nest.iterator)
                },
                ends: [&nest.first, &last].map(|end| Sum::default().plus(&direction, end).plus(&Int::ONE, &rest)),
                counter,
                value,
                direction,
                rest,
            })
        })
    }

    /// Whether all in `nest` that has the name of `counter` is a counter of its type with this value.
    fn is_free(&self, nest: &Loop, counter: &Variable, value: &Sum) -> bool {
        self.calls(&nest.body, &|_| false).into_iter().all(|call| {
            let mentions = &self.source.statements[call.0.statement].mentions;
            mentions.iter().filter(|&&at| self.source.variables[at].c_name == counter.c_name).all(|&at| {
                self.source.variables[at].element_type == counter.element_type
                    && self.counters(call).any(|it| it == (at, value))
            })
        })
    }
}
