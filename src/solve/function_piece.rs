//! One piece of a piecewise quasi-affine function.

use super::Conjunct;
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
