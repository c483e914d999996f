//! Builds types, and declares variables, functions and type names.

use std::rc::Rc;

use zpoly_sets::num::Int;

use super::builder::{Binding, Builder, Node, Rule, child, children};
use crate::from_c::affine::constant_value;
use crate::from_c::syntax::{Declared, Expr, ExprKind, Storage, Type, TypeKind, VariableId};
use crate::from_c::token::Kind;
use crate::from_c::types::IntegerType;

/// A type with more pointers and dimensions than this is taken to be unknown.
const MOST_LEVELS: usize = 64;

/// The words before the declarators.
struct Specifiers {
    base: Type,
    /// `static`, `typedef` and the like, and the words inside attributes.
    words: Vec<Rc<str>>,
}

fn has(words: &[Rc<str>], word: &str) -> bool {
    words.iter().any(|known| &**known == word)
}

/// The token of the declared name, unless there is none, and its type.
type Declarator = (Option<usize>, Type);

impl Builder<'_> {
    pub fn function(&mut self, node: Node) {
        let [specifiers, declarator, block] = children(node);
        let specifiers = self.specifiers(specifiers);
        let (Some(token), of_type) = self.declarator(declarator.clone(), specifiers.base.clone()) else { return };
        let TypeKind::Function(result, parameters) = of_type.kind else { return };
        let name = self.declare_function(token, &result, &parameters, &specifiers, &declarator);
        let body = self.in_scope(|builder| {
            for &parameter in &parameters {
                builder.bind(builder.program.variables[parameter].name.clone(), Binding::Variable(parameter));
            }
            builder.block(block)
        });
        let function = self.program.functions.entry(name).or_default();
        (function.parameters, function.body) = (parameters, Some(body));
    }

    fn declare_function(
        &mut self,
        token: usize,
        result: &Type,
        parameters: &[VariableId],
        specifiers: &Specifiers,
        declarator: &Node,
    ) -> Rc<str> {
        let name = self.program.tokens[token].text.clone();
        let words = [specifiers.words.clone(), self.attribute_words(declarator)].concat();
        let function = self.program.functions.entry(name.clone()).or_default();
        function.is_const |= has(&words, "__const__");
        function.is_pure |= has(&words, "__pure__");
        function.result = result.clone();
        if function.body.is_none() && !parameters.is_empty() {
            function.parameters = parameters.to_vec();
        }
        self.bind(name.clone(), Binding::Function);
        name
    }

    /// The words in the attributes among the children of `node`, each spelt `__word__`.
    fn attribute_words(&self, node: &Node) -> Vec<Rc<str>> {
        let attributes = node.clone().into_inner().filter(|child| child.as_rule() == Rule::attribute);
        let tokens = attributes.flat_map(|attribute| &self.program.tokens[self.tokens(&attribute)]);
        tokens.map(|token| format!("__{}__", token.text.trim_matches('_')).into()).collect()
    }

    /// Declares all that `node` does, and gives the variables with their initialisers.
    pub fn declaration(&mut self, node: Node) -> Vec<(VariableId, Option<Expr>)> {
        let mut parts = node.into_inner();
        let specifiers = self.specifiers(parts.next().expect("a declaration starts with its specifiers"));
        let mut variables = Vec::new();
        for declared in parts {
            let [declarator] = children(declared.clone());
            let (Some(token), of_type) = self.declarator(declarator.clone(), specifiers.base.clone()) else { continue };
            if has(&specifiers.words, "typedef") {
                let name = self.program.tokens[token].text.clone();
                let spelling = if of_type.is_const { of_type.spelling.clone() } else { name.clone() };
                // A vector type has more bytes than its elements.
                let is_vector = has(&self.attribute_words(&declarator), "__vector_size__");
                let kind = if is_vector { TypeKind::Unknown } else { of_type.kind };
                self.bind(name, Binding::Type(Type { spelling, kind, ..of_type }));
            } else if let TypeKind::Function(result, parameters) = &of_type.kind {
                self.declare_function(token, result, parameters, &specifiers, &declarator);
            } else {
                let is_global = self.scopes.len() == 1 || has(&specifiers.words, "extern");
                let storage =
                    if is_global || has(&specifiers.words, "static") { Storage::Static } else { Storage::Local };
                let variable = self.declare_variable(token, of_type, storage, is_global);
                let initializer = child(&declared, Rule::assignment).or_else(|| child(&declared, Rule::list));
                let initializer = initializer.map(|node| self.expression(node));
                self.note_constant(variable, initializer.as_ref());
                self.note_length(variable, initializer.as_ref());
                variables.push((variable, initializer));
            }
        }
        variables
    }

    /// A global variable can be declared again, and stays the same one.
    fn declare_variable(&mut self, token: usize, of_type: Type, storage: Storage, is_global: bool) -> VariableId {
        let name = self.program.tokens[token].text.clone();
        let variable = match self.scopes[0].get(&name) {
            Some(&Binding::Variable(known)) if is_global => {
                if !matches!(of_type.kind, TypeKind::Array(_, None)) {
                    self.program.variables[known].of_type = of_type;
                }
                known
            }
            _ => {
                let shadows = if let Some(&Binding::Variable(outer)) = self.lookup(&name) { Some(outer) } else { None };
                if let Some(outer) = shadows {
                    self.program.variables[outer].is_hidden = true;
                }
                let (mentioned, is_changed, is_address_taken, constant, is_hidden) = Default::default();
                let name = name.clone();
                let declared = Declared {
                    name,
                    of_type,
                    storage,
                    token,
                    mentioned,
                    is_changed,
                    is_address_taken,
                    constant,
                    shadows,
                    is_hidden,
                };
                self.program.variables.push(declared);
                self.program.variables.len() - 1
            }
        };
        if is_global {
            self.scopes[0].insert(name.clone(), Binding::Variable(variable));
        }
        self.bind(name, Binding::Variable(variable));
        variable
    }

    fn note_constant(&mut self, variable: VariableId, initializer: Option<&Expr>) {
        let of_type = &self.program.variables[variable].of_type;
        if let Some(integer) = of_type.integer().filter(|it| of_type.is_const && !of_type.is_volatile && it.bits > 1)
            && let Some(value) = initializer.and_then(|initializer| constant_value(&self.program, initializer))
        {
            self.program.variables[variable].constant = Some(integer.wrapped(&value));
        }
    }

    /// `int primes[] = { 2, 3, 5 }` has as many elements as its list, if that is a plain one.
    fn note_length(&mut self, variable: VariableId, initializer: Option<&Expr>) {
        if let Some(Expr { kind: ExprKind::List(items), tokens }) = initializer
            && let TypeKind::Array(element, length @ None) = &mut self.program.variables[variable].of_type.kind
            && element.size().is_some()
            && !self.program.tokens[tokens.clone()].iter().any(|token| token.is("=") || token.kind == Kind::String)
        {
            let kind = ExprKind::Integer(items.len().into(), IntegerType::INT);
            *length = Some(Rc::new(Expr { kind, tokens: tokens.start..tokens.start }));
        }
    }

    /// The type in a cast or a `sizeof`.
    pub fn type_of(&mut self, typed: Node) -> Type {
        self.typed(typed).1
    }

    fn typed(&mut self, typed: Node) -> Declarator {
        let [specifiers, declarator] = children(typed);
        let base = self.specifiers(specifiers).base;
        self.declarator(declarator, base)
    }

    fn specifiers(&mut self, node: Node) -> Specifiers {
        let (mut words, mut basic, mut base) = (self.attribute_words(&node), Vec::new(), None);
        for part in node.into_inner() {
            let word = self.word(&part);
            match part.as_rule() {
                Rule::qualifier => words.push(word),
                Rule::basic => basic.push(word),
                Rule::attribute => {}
                Rule::record => base = Some(self.record(part)),
                Rule::enumeration => base = Some(self.enumeration(part)),
                _ => match self.lookup(&word) {
                    Some(Binding::Type(named)) => base = Some(named.clone()),
                    _ => base = Some(Type { spelling: word, ..Type::default() }),
                },
            }
        }
        let base = match base {
            Some(base) if basic.is_empty() => base,
            Some(_) => Type::default(),
            None => basic_type(&basic),
        };
        Specifiers { base: qualified(base, &words), words }
    }

    fn record(&mut self, node: Node) -> Type {
        let tag = child(&node, Rule::name).map(|name| Rc::from(format!("{} {}", self.word(&node), self.word(&name))));
        let members = child(&node, Rule::members);
        // A definition completes a type of its own scope. A mere mention can be of any scope.
        let known = tag.as_ref().and_then(|tag| match members {
            Some(_) => self.scopes.last()?.get(tag),
            None => self.lookup(tag),
        });
        let record = match known {
            Some(Binding::Type(known)) => known.clone(),
            _ => {
                self.program.records.push(Vec::new());
                let kind = TypeKind::Record(self.program.records.len() - 1);
                Type { kind, spelling: tag.clone().unwrap_or_else(|| "struct".into()), ..Type::default() }
            }
        };
        if let Some(tag) = tag {
            self.bind(tag, Binding::Type(record.clone()));
        }
        let TypeKind::Record(number) = record.kind else { return record };
        for declaration in members.into_iter().flat_map(Node::into_inner) {
            let mut parts = declaration.into_inner();
            let Some(base) = parts.next().map(|specifiers| self.specifiers(specifiers).base) else { continue };
            for [declarator] in parts.map(children) {
                if let (Some(token), of_type) = self.declarator(declarator, base.clone()) {
                    self.program.records[number].push((self.program.tokens[token].text.clone(), of_type));
                }
            }
        }
        record
    }

    fn enumeration(&mut self, node: Node) -> Type {
        let mut value = Some(Int::ZERO);
        for enumerator in node.into_inner().filter(|child| child.as_rule() == Rule::enumerator) {
            if let Some(given) = child(&enumerator, Rule::assignment) {
                let given = self.expression(given);
                value = constant_value(&self.program, &given);
            }
            self.bind(self.word(&enumerator), Binding::Enumerator(value.clone()));
            value = value.map(|value| value + Int::ONE);
        }
        basic_type(&["int".into()])
    }

    /// C reads a declarator from the outside in: pointers first, then the suffixes from the right, then
    /// what stands in parentheses.
    fn declarator(&mut self, node: Node, mut of_type: Type) -> Declarator {
        let parts: Vec<Node> = node.into_inner().collect();
        if parts.len() + of_type.levels().count() > MOST_LEVELS {
            return (
                parts.iter().find(|part| part.as_rule() == Rule::name).map(|it| self.tokens(it).start),
                Type::default(),
            );
        }
        let of_rule =
            |rules: &'static [Rule]| parts.iter().filter(move |part| rules.contains(&part.as_rule())).cloned();
        for part in of_rule(&[Rule::pointer]).chain(of_rule(&[Rule::dimension, Rule::parameters]).rev()) {
            let qualifiers = part.clone().into_inner().filter(|child| child.as_rule() == Rule::qualifier);
            let qualifiers: Vec<_> = qualifiers.map(|qualifier| self.word(&qualifier)).collect();
            let inner = Rc::new(of_type);
            let kind = match part.as_rule() {
                Rule::pointer => TypeKind::Pointer(inner),
                Rule::dimension => {
                    TypeKind::Array(inner, child(&part, Rule::assignment).map(|size| Rc::new(self.expression(size))))
                }
                _ => TypeKind::Function(inner, self.in_scope(|builder| builder.parameters(part))),
            };
            let [is_const, is_volatile, is_restrict] = ["const", "volatile", "restrict"].map(|it| has(&qualifiers, it));
            of_type = Type { kind, is_const, is_volatile, is_restrict, ..Type::default() };
        }
        match of_rule(&[Rule::name, Rule::declarator]).next() {
            Some(inner) if inner.as_rule() == Rule::declarator => self.declarator(inner, of_type),
            name => (name.map(|name| self.tokens(&name).start), of_type),
        }
    }

    fn parameters(&mut self, node: Node) -> Vec<VariableId> {
        let mut parameters = Vec::new();
        for typed in node.into_inner() {
            // One without a name is named after the `,` or `)` that follows it.
            let end = self.tokens(&typed).end;
            let (name, of_type) = self.typed(typed);
            if !matches!(of_type.kind, TypeKind::Void) {
                parameters.push(self.declare_variable(name.unwrap_or(end), of_type, Storage::Parameter, false));
            }
        }
        parameters
    }
}

/// `of_type` with the qualifiers among `words`. Those of an array belong to its elements.
fn qualified(mut of_type: Type, words: &[Rc<str>]) -> Type {
    of_type.is_restrict |= has(words, "restrict");
    if let TypeKind::Array(element, _) = &mut of_type.kind {
        *element = Rc::new(qualified((**element).clone(), words));
    } else {
        of_type.is_const |= has(words, "const");
        of_type.is_volatile |= has(words, "volatile");
    }
    of_type
}

/// The type that keywords such as `unsigned long` make.
fn basic_type(words: &[Rc<str>]) -> Type {
    let has = |word: &str| has(words, word);
    let kind = if has("void") {
        TypeKind::Void
    } else if has("float") || has("double") || has("_Complex") {
        let size = [("float", 4), ("long", 16)].into_iter().find(|(word, _)| has(word)).map_or(8, |(_, size)| size);
        TypeKind::Floating(if has("_Complex") { 2 * size } else { size })
    } else {
        let widths = [("_Bool", 1), ("char", 8), ("short", 16), ("long", 64), ("__int128", 128)];
        let bits = widths.into_iter().find(|(word, _)| has(word)).map_or(32, |(_, bits)| bits);
        TypeKind::Integer(IntegerType { bits, is_signed: !has("unsigned") && bits > 1 })
    };
    Type { kind, spelling: words.join(" ").into(), ..Type::default() }
}
