//! For which parameters the model describes its program.
//!
//! The context tells which values the parameters can have. An assumption is different: the program may
//! well break it, for instance by running past the end of a row, and the model then says nothing.

use zpoly_sets::error::Result;
use zpoly_sets::num::Int;
use zpoly_sets::set::Union;

use super::Scop;
use super::substitution::substituted;

impl Scop {
    /// The set of parameters on which the model holds. Only its part within the context means anything.
    pub fn assumptions(&self) -> Result<Union> {
        let (record, mut holds) =
            (self.polly_record(), Scop::empty().context.value.with_params(self.params()).into_owned());
        let of_c = self.source().into_iter().flat_map(|source| &source.assumptions).map(|it| &it.condition);
        for condition in of_c.chain(record.assumed_context.iter().map(|assumed| &assumed.value)) {
            let fixed = |set: Union, (name, value): &(String, Int)| substituted(&set, name, value);
            holds = holds.intersect(&self.fixed.iter().try_fold(condition.clone(), fixed)?)?.coalesce()?;
        }
        match &record.invalid_context {
            Some(invalid) => holds.subtract(&invalid.value)?.coalesce(),
            None => Ok(holds),
        }
    }
}
