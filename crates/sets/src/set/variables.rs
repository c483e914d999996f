//! The values of single dimensions of an integer set: freeing them, constraining them, and finding their range.

use super::{Conjunct, Dimension, Least, Relation, Space, Tuple, Union, least};
use crate::error::{Error, Result};
use crate::num::{Int, Row};

impl Union {
    /// The union in which the dimension stays, but is free.
    pub fn eliminate(&self, dimension: &Dimension) -> Union {
        let freed = |part: &Relation| {
            let Some(column) = dimension.column(part.space()) else { return part.clone() };
            let reopened = |set: &Conjunct| {
                set.project_out(column..column + 1).embedded(part.dims(), |dim| dim + usize::from(dim >= column))
            };
            part.map_disjuncts(part.space().clone(), reopened)
        };
        self.with_parts(self.with_empty_parts().parts().iter().map(freed))
    }

    /// The elements left when `add` takes the sum of the `terms` and the `constant` as a constraint.
    /// Parts that lack one of the dimensions stay as they are.
    pub fn constrained(
        &self,
        terms: &[(Dimension, Int)],
        constant: &Int,
        add: fn(&mut Conjunct, Row),
    ) -> Result<Union> {
        let form = |part: &Relation| {
            let plus = |sum: Row, (dimension, factor): &(Dimension, Int)| {
                Some(sum + Row::var(dimension.column(part.space())?).scaled(factor))
            };
            terms.iter().try_fold(Row::constant(constant.clone()), plus)
        };
        let all = self.with_empty_parts();
        let forms: Vec<Option<Row>> = all.parts().iter().map(form).collect();
        if !forms.is_empty() && forms.iter().all(Option::is_none) {
            return Err(Error::invalid("no space has all the dimensions of the constraint"));
        }
        let restricted = |(part, form): (&Relation, Option<Row>)| {
            let Some(form) = form else { return part.clone() };
            part.map_disjuncts(part.space().clone(), |set| {
                let mut set = set.clone();
                add(&mut set, form.clone());
                set
            })
        };
        Ok(self.with_parts(all.parts().iter().zip(forms).map(restricted)))
    }

    /// `[x]` for each value `x` that the dimension takes.
    pub fn values_of(&self, dimension: &Dimension) -> Union {
        let line = |part: &Relation| {
            let (params, column, dims) = (part.params().end, dimension.column(part.space())?, part.dims());
            let with_copy = |set: &Conjunct| {
                let mut wider = set.embedded(dims + 1, |dim| dim);
                wider.add_equality(Row::var(dims) - Row::var(column));
                wider.project_out(params..dims)
            };
            Some(part.map_disjuncts(Space::set(Tuple::flat(None, vec![None])), with_copy))
        };
        self.with_parts(self.with_empty_parts().parts().iter().filter_map(line))
    }

    /// The least value of the dimension times `factor`, for any values of the parameters.
    pub fn least_multiple(&self, dimension: &Dimension, factor: &Int) -> Result<Least> {
        let mut lowest = Least::Empty;
        for part in self.parts() {
            if let Some(column) = dimension.column(part.space()) {
                lowest = lowest.min(least(part.disjuncts(), &Row::var(column).scaled(factor))?);
            }
        }
        Ok(lowest)
    }
}
