//! One piece of a piecewise quasi-affine function.

use super::{Conjunct, Context, System};
use crate::error::Result;
use crate::num::Row;

/// Quasi-affine values on one conjunct.
#[derive(Clone, Debug)]
pub struct FunctionPiece {
    /// Has no existentials. It is not simplified, since that would move the floors under the values.
    pub domain: Conjunct,
    /// Forms in the dimensions and floors of `domain`.
    pub values: Vec<Row>,
}

impl FunctionPiece {
    /// The same formulas on `domain`, which has the same dimensions and no existentials.
    pub fn on(&self, domain: &Conjunct) -> FunctionPiece {
        let mut domain = domain.clone();
        let columns = domain.import_floors(&self.domain, |dim| dim);
        FunctionPiece {
            domain,
            values: self.values.iter().map(|value| value.remap(|column| columns[column])).collect(),
        }
    }

    pub fn negated(self) -> FunctionPiece {
        FunctionPiece { values: self.values.iter().map(|value| -value).collect(), ..self }
    }

    /// What the formulas give at `point`.
    pub fn at(&self, point: &Row) -> Row {
        let point = self.domain.with_floor_values(point);
        Row::from_coefficients(self.values.iter().map(|value| value.at(&point)))
    }

    /// Roughly how many terms it takes to write the formulas.
    pub fn length(&self) -> usize {
        let lengths = self.domain.column_lengths();
        self.values.iter().flat_map(Row::columns).map(|column| lengths[column]).sum()
    }

    /// Formulas with as few floors as can be found, and with the same values on the domain.
    /// Their own domain has no constraint.
    pub fn plainest_formulas(&self) -> Result<FunctionPiece> {
        // Each value becomes the equality of an extra existential, so that rewriting the floors rewrites it too.
        let (dims, first) = (self.domain.dims, self.domain.width());
        let equalities = (first..).zip(&self.values).map(|(column, value)| value - Row::var(column)).collect();
        let mut carrier = self.domain.with_system(System { equalities, inequalities: Vec::new() });
        carrier.existentials = self.values.len();
        if let Some(mut context) = Context::new(&self.domain)? {
            for (column, _) in self.domain.floor_columns() {
                let Some(value) = context.point()?.map(|point| point.get(column)) else { break };
                let gap = Row::var(column) - &value;
                if context.implies(&gap)? && context.implies(&-gap)? {
                    carrier.substitute(column, &Row::constant(value));
                }
            }
            for dim in 0..dims {
                let (least, most) = context.relaxation().integer_range(&Row::var(dim))?;
                carrier.system.inequalities.extend(least.map(|least| Row::var(dim) - &least));
                carrier.system.inequalities.extend(most.map(|most| -Row::var(dim) + &most));
            }
        }
        carrier.rewrite_floors();
        carrier.remove_unused_floors();
        let values =
            carrier.equalities().iter().map(|row| row.truncated(carrier.existential_columns().start)).collect();
        Ok(FunctionPiece { domain: carrier.with_system(System::default()), values })
    }

    /// The points of the domain, each followed by its values, simplified; `None` if there are plainly none.
    pub fn graph(&self) -> Option<Conjunct> {
        let (inputs, outputs) = (self.domain.dims(), self.values.len());
        let mut graph = Conjunct::universe(inputs + outputs);
        let columns = graph.import_floors(&self.domain, |dim| dim);
        graph.absorb(&self.domain, |dim| dim);
        for (output, value) in (inputs..).zip(&self.values) {
            graph.add_equality(value.remap(|column| columns[column]) - Row::var(output));
        }
        let witness = self.domain.witness().map(|point| point + self.at(point).insert_columns(0, inputs));
        graph.with_witness(witness).simplified()
    }
}
