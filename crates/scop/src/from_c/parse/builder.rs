//! The state in which pest's parse tree becomes a [`Program`]: the scopes, and what is known so far.

use std::rc::Rc;

use pest::iterators::Pair;
use rustc_hash::FxHashMap;
use zpoly_sets::num::Int;

use super::assumed::Assumed;
use super::words::Words;
use crate::from_c::program::{Declared, Program, Storage};
use crate::from_c::skim;
use crate::from_c::token::{Tokens, keyword};
use crate::from_c::types::{Type, VariableId};

#[derive(pest_derive::Parser)]
#[grammar = "from_c/parse/c.pest"]
pub struct Grammar;

pub type Node<'a> = Pair<'a, Rule>;

/// What a name stands for.
#[derive(Clone)]
pub enum Binding {
    Variable(VariableId),
    Function,
    /// With the tokens that define it.
    Type(Type, Tokens),
    /// A member of an enumeration, with its value if that is known, and the tokens that decide on it.
    Enumerator(Option<Int>, Tokens),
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
    /// The last token that the grammar has taken for a type although it is none, or the other way round.
    pub misread: Option<usize>,
    /// In a bare loop nest, what its undeclared names are taken to be.
    pub assumed: FxHashMap<Rc<str>, Assumed>,
}

impl<'a> Builder<'a> {
    pub fn new(program: Program, words: &'a Words) -> Builder<'a> {
        let (scopes, assumed) = (vec![FxHashMap::default()], FxHashMap::default());
        Builder { program, words, offset: 0, scopes, depth: 0, misread: None, assumed }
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
        match self.lookup(&name) {
            Some(Binding::Type(..)) => _ = self.program.ambiguous_types.insert(name.clone()),
            Some(&Binding::Variable(outer)) if !matches!(binding, Binding::Variable(same) if same == outer) => {
                self.program.variables[outer].is_hidden = true;
            }
            _ => {}
        }
        self.scopes.last_mut().expect("the file's scope never ends").insert(name, binding);
    }

    pub fn in_scope<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(FxHashMap::default());
        let built = build(self);
        self.scopes.pop();
        built
    }

    pub fn add_variable(&mut self, declared: Declared) -> VariableId {
        self.program.variables.push(declared);
        self.program.variables.len() - 1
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
                self.program.usages.remove(&token);
            } else if self.program.tokens[token].is("goto") {
                self.program.jumps.insert(token + 1, self.program.tokens[token + 1].text.clone());
            }
        }
    }

    /// The same for a whole statement. If it may be a declaration, what it may declare is unknown from then on.
    pub fn note_unparsed(&mut self, tokens: &Tokens) {
        self.note_unknown(tokens);
        for position in skim::declared_names(&self.program.tokens[tokens.clone()]) {
            let token = tokens.start + position;
            let name = self.program.tokens[token].text.clone();
            self.program.functions.entry(name.clone()).or_default().is_obscure = true;
            let unknown = Declared { name: name.clone(), storage: Storage::Static, token, ..Declared::default() };
            let variable = self.add_variable(unknown);
            self.bind(name, Binding::Variable(variable));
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
