//! The state in which pest's parse tree becomes a [`Program`]: the scopes, and what is known so far.

use std::rc::Rc;

use pest::iterators::Pair;
use rustc_hash::FxHashMap;
use zpoly_sets::num::Int;

use super::words::{Words, keyword};
use crate::from_c::syntax::{Program, Tokens, Type, VariableId};

#[derive(pest_derive::Parser)]
#[grammar = "from_c/parse/c.pest"]
pub struct Grammar;

pub type Node<'a> = Pair<'a, Rule>;

/// What a name stands for.
#[derive(Clone)]
pub enum Binding {
    Variable(VariableId),
    Function,
    Type(Type),
    /// A member of an enumeration, with its value if that is known.
    Enumerator(Option<Int>),
}

pub struct Builder<'a> {
    pub program: Program,
    words: &'a Words,
    /// Where in the words the text starts that pest was given.
    pub offset: usize,
    /// The innermost comes last. The tag of `struct point` is bound as `struct point`.
    pub scopes: Vec<FxHashMap<Rc<str>, Binding>>,
    /// An upper bound on the depth of the expression that is being built.
    pub depth: usize,
}

impl<'a> Builder<'a> {
    pub fn new(program: Program, words: &'a Words) -> Builder<'a> {
        Builder { program, words, offset: 0, scopes: vec![FxHashMap::default()], depth: 0 }
    }

    pub fn tokens(&self, node: &Node) -> Tokens {
        let token_at = |offset: usize| self.words.token_at(self.offset + offset);
        token_at(node.as_span().start())..token_at(node.as_span().end())
    }

    /// The text of the first token of `node`. A keyword has the spelling of the grammar.
    pub fn word(&self, node: &Node) -> Rc<str> {
        let text = &self.program.tokens[self.tokens(node).start].text;
        keyword(text).map_or_else(|| text.clone(), Rc::from)
    }

    pub fn lookup(&self, name: &str) -> Option<&Binding> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }

    pub fn bind(&mut self, name: Rc<str>, binding: Binding) {
        self.scopes.last_mut().expect("the file's scope never ends").insert(name, binding);
    }

    pub fn in_scope<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(FxHashMap::default());
        let built = build(self);
        self.scopes.pop();
        built
    }

    pub fn note_mention(&mut self, token: usize, variable: VariableId) {
        self.program.mentions.insert(token, variable);
        let mentioned = self.program.variables[variable].mentioned.get_or_insert(token..token + 1);
        *mentioned = mentioned.start.min(token)..mentioned.end.max(token + 1);
    }

    pub fn note_change(&mut self, token: usize, variable: VariableId, takes_address: bool) {
        self.program.changes.insert(token, variable);
        let declared = &mut self.program.variables[variable];
        declared.is_changed = true;
        declared.is_address_taken |= takes_address;
    }

    /// Assumes the worst of tokens that were not understood: they change what they name, and call anything.
    pub fn note_unknown(&mut self, tokens: &Tokens) {
        self.program.calls.insert(tokens.start, "".into());
        for token in tokens.clone() {
            if let Some(&Binding::Variable(variable)) = self.lookup(&self.program.tokens[token].text) {
                self.note_mention(token, variable);
                self.note_change(token, variable, true);
            }
        }
    }
}

/// The first child of `node` that this rule has made.
pub fn child<'a>(node: &Node<'a>, rule: Rule) -> Option<Node<'a>> {
    node.clone().into_inner().find(|child| child.as_rule() == rule)
}

/// The children of a node that the grammar gives at least so many.
pub fn children<const N: usize>(node: Node) -> [Node; N] {
    let mut children = node.into_inner();
    std::array::from_fn(|_| children.next().expect("the grammar requires this child"))
}
