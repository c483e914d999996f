//! A union as a list of simpler ones.

use super::{Part, Union, UnionOf};
use crate::error::Result;

impl<P: Part> UnionOf<P> {
    /// One union for each disjunct, as it is written.
    pub fn each_disjunct(&self) -> Vec<Self> {
        let alone = |part: &P, disjunct: &P::Disjunct| self.with_parts([part.with_disjuncts(vec![disjunct.clone()])]);
        self.parts().iter().flat_map(|part| part.disjuncts().iter().map(move |it| alone(part, it))).collect()
    }

    /// One union for each space that has a disjunct.
    pub fn each_space(&self) -> Vec<Self> {
        let filled = self.parts().iter().filter(|part| !part.disjuncts().is_empty());
        filled.map(|part| self.with_parts([part.clone()])).collect()
    }
}

impl Union {
    /// One union for each space that has an element.
    pub fn split_by_space(&self) -> Result<Vec<Union>> {
        let mut filled = Vec::new();
        for alone in self.each_space() {
            filled.extend((!alone.is_empty()?).then_some(alone));
        }
        Ok(filled)
    }

    /// One union for each disjunct of the normal form.
    pub fn split_by_disjunct(&self) -> Result<Vec<Union>> {
        Ok(self.normal_form()?.each_disjunct())
    }
}
