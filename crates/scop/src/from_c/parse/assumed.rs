//! The variables of a bare loop nest, whose declarations are not in sight.
//!
//! A name with subscripts is an array of `double`. A name in a subscript or in the header of a loop is an `int`.
//! Any other is a `double`. These are premises like all others, which rewritten code tests.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::builder::{Binding, Builder};
use super::specifiers::basic_type;
use crate::from_c::library;
use crate::from_c::program::Declared;
use crate::from_c::token::{Token, after_bracket};
use crate::from_c::types::{Type, TypeKind};

/// An array with more subscripts is not assumed.
const MOST_SUBSCRIPTS: usize = 64;

#[derive(Clone, Copy, Default)]
pub struct Assumed {
    rank: usize,
    is_integer: bool,
}

/// How `tokens` use each name that they do not call.
pub fn assumptions(tokens: &[Token]) -> FxHashMap<Rc<str>, Assumed> {
    let (mut all, mut integers_end) = (FxHashMap::<Rc<str>, Assumed>::default(), 0);
    for (position, token) in tokens.iter().enumerate() {
        let is_next = |at: usize, text: &str| tokens.get(at).is_some_and(|next| next.is(text));
        if position >= integers_end && (token.is("[") || token.is("for") && is_next(position + 1, "(")) {
            integers_end = after_bracket(tokens, position + usize::from(token.is("for")));
        }
        if token.is_word() && !is_next(position + 1, "(") {
            let subscript = |&at: &usize| is_next(at, "[").then(|| after_bracket(tokens, at));
            let rank = std::iter::successors(Some(position + 1), subscript).take(MOST_SUBSCRIPTS).count() - 1;
            let known = all.entry(token.text.clone()).or_default();
            *known = Assumed { rank: known.rank.max(rank), is_integer: known.is_integer || position < integers_end };
        }
    }
    all
}

impl Builder<'_> {
    /// Declares `name` as it is assumed to be, unless its declaration is known.
    pub fn assume(&mut self, name: &Rc<str>) {
        let Some(&Assumed { rank, is_integer }) = self.assumed.get(name) else { return };
        let is_known = match self.lookup(name) {
            Some(&Binding::Variable(variable)) => {
                let is_global = matches!(self.scopes[0].get(name), Some(&Binding::Variable(it)) if it == variable);
                !is_global || !matches!(self.program.variables[variable].of_type.element().kind, TypeKind::Unknown)
            }
            Some(_) => true,
            None => library::is_constant(name, &self.program.system_headers),
        };
        if is_known {
            return;
        }
        let mut of_type = basic_type(&[if is_integer { "int" } else { "double" }.into()]);
        for level in (0..rank).rev() {
            let inner = Rc::new(of_type);
            let kind = if level == 0 { TypeKind::Pointer(inner) } else { TypeKind::Array(inner, None) };
            of_type = Type { kind, ..Type::default() };
        }
        let variable =
            self.add_variable(Declared { name: name.clone(), of_type, is_assumed: true, ..Declared::default() });
        self.scopes[0].insert(name.clone(), Binding::Variable(variable));
    }
}
