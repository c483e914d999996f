//! A set or map of a SCoP, with the text that it came from.

use std::sync::Arc;

use crate::error::Result;
use crate::notation::reader::Read;
use crate::notation::syntax::{Problem, Span};
use crate::notation::{LiteralValue, ReadError, read_text, write_union};
use crate::set::{Name, Space, Tuple, Union};

/// Invariant: `text` reads as `value`. A file that is written back thus changes only where the SCoP did.
#[derive(Clone)]
pub struct Formula {
    pub text: String,
    pub value: Union,
}

/// What a formula describes, which decides its shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Context,
    Domain,
    Schedule,
    Access,
}

impl Formula {
    /// The normal form. An empty value keeps its space, which Polly needs.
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

    /// A problem's span is in `text`.
    pub fn read(text: &str, role: Role) -> Read<Formula> {
        let misshapen = |shape: &str| Problem::new(Span::default(), format!("expected {shape}")).into();
        let (LiteralValue::Empty(value) | LiteralValue::Set(value) | LiteralValue::Map(value)) = read_text(text)?
        else {
            return Err(misshapen(role.shape()));
        };
        if !role.admits(&value) {
            return Err(misshapen(role.shape()));
        }
        if role == Role::Context && !value.is_parameter_set() {
            return Ok(Formula::of(&value.parameter_set())?);
        }
        Ok(Formula { text: text.into(), value })
    }

    /// The statement that a domain, a schedule or an access is about, unless it is a bare `{ }`.
    pub fn statement(&self) -> Option<&Tuple> {
        let space = self.value.parts().first()?.space();
        space.input().or(space.output())
    }

    /// Makes a map start in `statement`, which has the length of its present input.
    pub fn rename(&mut self, statement: &Tuple) -> Result<()> {
        let parts = self.value.parts().iter();
        let renamed = parts
            .filter_map(|part| Some(part.with_space(Space::map(statement.clone(), part.space().output()?.clone()))));
        *self = Formula::of(&Union::new(self.value.params().clone(), renamed.collect()))?;
        Ok(())
    }

    pub fn align(&mut self, params: &Arc<[Name]>) -> Result<()> {
        if self.value.params() != params {
            *self = Formula::of(&self.value.with_params(params))?;
        }
        Ok(())
    }
}

/// Turns an error of [`Formula::read`] into one of the file, where the text starts at `offset` and is `what`.
pub fn in_file(error: ReadError, offset: usize, what: &str) -> ReadError {
    let ReadError::Problem(Problem { span, message, help }) = error else { return error };
    let start = offset + span.start;
    Problem { span: Span::new(start, start), message: format!("in {what}: {message}"), help }.into()
}

impl Role {
    /// Its name in messages, and its key in JSCoP.
    pub fn noun(self) -> &'static str {
        match self {
            Role::Context => "context",
            Role::Domain => "domain",
            Role::Schedule => "schedule",
            Role::Access => "relation",
        }
    }

    fn shape(self) -> &'static str {
        match self {
            Role::Context => "a set of parameters only, such as `[n] -> { : n >= 0 }`",
            Role::Domain => "a set of one statement's instances, such as `{ S[i] : 0 <= i < 8 }`",
            Role::Schedule => "a map from one statement to times, such as `{ S[i] -> [i, 0] }`",
            Role::Access => "a map from one statement to one named array, such as `{ S[i] -> A[i] }`",
        }
    }

    fn admits(self, value: &Union) -> bool {
        let spaces: Vec<&Space> = value.parts().iter().map(|part| part.space()).collect();
        match (self, &spaces[..]) {
            // Old files write the context as `{ [] }`.
            (Role::Context, spaces) => spaces.iter().all(|space| space.len() == 0 && space.input().is_none()),
            (Role::Domain | Role::Schedule, []) => true,
            (Role::Domain, [space]) => space.input().is_none() && !space.is_params(),
            (Role::Schedule, [first, ..]) => {
                spaces.iter().all(|space| space.input().is_some() && space.input() == first.input())
            }
            (Role::Access, [space]) => space.ends().is_some_and(|(_, array)| array.name().is_some()),
            _ => false,
        }
    }
}
