//! A set or map of a SCoP, with the text that it came from.

use std::sync::Arc;

use zpoly_notation::write_union;
use zpoly_sets::error::Result;
use zpoly_sets::set::{Name, Relation, Space, Tuple, Union};

/// Invariant: `text` reads as `value`. A file that is written back thus changes only where the SCoP did.
#[derive(Clone)]
pub struct Formula {
    pub text: String,
    pub value: Union,
}

impl Formula {
    /// The normal form of `value`. An empty value keeps its space, which names its statement and its array.
    pub fn of(value: &Union) -> Result<Formula> {
        let mut normal = value.normal_form()?;
        if normal.parts().is_empty() {
            let spaces = value.parts().iter().map(|part| part.with_disjuncts(Vec::new()));
            normal = Union::new(value.params().clone(), spaces.collect());
        }
        let mut text = String::new();
        write_union(&mut text, &normal);
        Ok(Formula { text, value: normal })
    }

    /// The statement that a domain, a schedule or an access is about, unless it is a bare `{ }`.
    pub fn statement(&self) -> Option<&Tuple> {
        let space = self.value.parts().first()?.space();
        space.input().or(space.output())
    }

    /// Makes a map start in `statement`, which has the length of its present input.
    pub fn rename(&mut self, statement: &Tuple) -> Result<()> {
        let renamed = self.value.parts().iter().filter_map(|part| starting_in(part, statement));
        *self = Formula::of(&Union::new(self.value.params().clone(), renamed.collect()))?;
        Ok(())
    }

    /// Makes `params` its list of parameters. That list includes the present ones.
    pub fn align(&mut self, params: &Arc<[Name]>) -> Result<()> {
        if self.value.params() != params {
            *self = Formula::of(&self.value.with_params(params))?;
        }
        Ok(())
    }
}

/// The map `part`, with `input` as its first tuple.
pub fn starting_in(part: &Relation, input: &Tuple) -> Option<Relation> {
    Some(part.with_space(Space::map(input.clone(), part.space().output()?.clone())))
}
