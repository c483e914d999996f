//! Declares variables, functions and type names.
//!
//! What is not understood in full, such as an attribute, makes the type unknown.

use std::rc::Rc;

use super::builder::{Binding, Builder, Node, Rule, child, children};
use super::specifiers::{Attributes, Specifiers, basic_type, has};
use crate::from_c::affine::constant_value;
use crate::from_c::program::{Declared, Storage};
use crate::from_c::syntax::{Expr, ExprKind};
use crate::from_c::token::{Kind, Tokens};
use crate::from_c::types::{IntegerType, Type, TypeKind, VariableId};

/// A type with more pointers and dimensions than this is taken to be unknown.
const MOST_LEVELS: usize = 64;

impl Builder<'_> {
    pub fn function(&mut self, node: Node) {
        let tokens = self.tokens(&node);
        let [specifiers, declarator, block] = children(node);
        let specifiers = self.specifiers(specifiers);
        match self.declared_type(declarator, &specifiers) {
            (Some(token), Type { kind: TypeKind::Function(result, parameters), .. }, attributes) => {
                let name = self.declare_function(token, tokens, &specifiers.words, &attributes);
                self.define_function(name, (*result).clone(), parameters, block);
            }
            _ => self.note_unparsed(&tokens),
        }
    }

    /// A definition that declares its parameters after their list. One that it leaves out is an `int`.
    pub fn old_function(&mut self, node: Node) {
        let (tokens, int) = (self.tokens(&node), basic_type(&["int".into()]));
        let specifiers = child(&node, Rule::specifiers).map(|specifiers| self.specifiers(specifiers));
        let (Some(head), Some(block)) = (child(&node, Rule::old_head), child(&node, Rule::block)) else { return };
        let names = head.clone().into_inner().filter(|it| it.as_rule() == Rule::name);
        let names: Vec<usize> = names.map(|name| self.tokens(&name).start).collect();
        let (result, words, attributes) = specifiers
            .map_or((int.clone(), Vec::new(), Attributes::default()), |it| (it.base, it.words, it.attributes));
        let name = self.declare_function(names[0], tokens.clone(), &words, &attributes);
        let parameters = self.in_scope(|builder| {
            node.into_inner().filter(|it| it.as_rule() == Rule::declaration).for_each(|it| _ = builder.declaration(it));
            let mut parameter = |&token: &usize| {
                let variable = match builder.scopes.last().and_then(|it| it.get(&builder.program.tokens[token].text)) {
                    Some(&Binding::Variable(variable)) => variable,
                    _ => builder.declare_variable(token, int.clone(), Storage::Parameter, false),
                };
                let head = tokens.start..builder.tokens(&block).start;
                let declared = &mut builder.program.variables[variable];
                declared.storage = Storage::Parameter;
                declared.declarations.push(head);
                variable
            };
            names[1..].iter().map(&mut parameter).collect()
        });
        let result = if child(&head, Rule::pointer).is_some() { Type::default() } else { result };
        self.define_function(name, result, parameters, block);
    }

    fn define_function(&mut self, name: Rc<str>, result: Type, parameters: Vec<VariableId>, block: Node) {
        let body = self.in_scope(|builder| {
            for &parameter in &parameters {
                builder.bind(builder.program.variables[parameter].name.clone(), Binding::Variable(parameter));
            }
            builder.block(block)
        });
        let function = self.program.functions.entry(name).or_default();
        function.is_obscure |= function.body.is_some();
        (function.result, function.parameters, function.body) = (result, parameters, Some(body));
    }

    fn declare_function(
        &mut self,
        token: usize,
        tokens: Tokens,
        words: &[Rc<str>],
        attributes: &Attributes,
    ) -> Rc<str> {
        let name = self.program.tokens[token].text.clone();
        let function = self.program.functions.entry(name.clone()).or_default();
        function.is_const |= has(&attributes.names, "const");
        function.is_pure |= has(&attributes.names, "pure");
        function.is_static |= has(words, "static");
        function.is_obscure |= !attributes.are_understood();
        function.declarations.push(tokens);
        self.bind(name.clone(), Binding::Function);
        name
    }

    /// Declares all that `node` does, and gives the variables with their initialisers.
    pub fn declaration(&mut self, node: Node) -> Vec<(VariableId, Option<Expr>)> {
        let (whole, mut parts) = (self.tokens(&node), node.into_inner());
        let specifiers = self.specifiers(parts.next().expect("a declaration starts with its specifiers"));
        let (words, mut variables) = (&specifiers.words, Vec::new());
        for declared in parts {
            let [declarator] = children(declared.clone());
            let own = self.tokens(&declarator);
            let (Some(token), of_type, attributes) = self.declared_type(declarator, &specifiers) else { continue };
            if has(words, "typedef") {
                // A copy of a constant variable has to be assigned to.
                let name = self.program.tokens[token].text.clone();
                let spelling = if of_type.is_const { of_type.spelling.clone() } else { name.clone() };
                self.bind(name, Binding::Type(Type { spelling, ..of_type }, whole.clone()));
            } else if let TypeKind::Function(result, _) = &of_type.kind {
                let name = self.declare_function(token, whole.clone(), words, &attributes);
                self.program.functions.entry(name).or_default().result = (**result).clone();
            } else {
                let is_global = self.scopes.len() == 1 || has(words, "extern");
                let storage = if is_global || has(words, "static") { Storage::Static } else { Storage::Local };
                let variable = self.declare_variable(token, of_type, storage, is_global);
                let initializer = child(&declared, Rule::assignment).or_else(|| child(&declared, Rule::list));
                let initializer = initializer.map(|node| self.full_expression(node));
                let known = &mut self.program.variables[variable];
                known.is_thread_local |= has(words, "_Thread_local");
                known.is_register = has(words, "register");
                known.declarations.extend([specifiers.tokens.clone(), own]);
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
                let old = &mut self.program.variables[known].of_type;
                if !matches!(of_type.kind, TypeKind::Array(_, None)) && !matches!(old.kind, TypeKind::Unknown) {
                    *old = of_type;
                }
                known
            }
            _ => self.add_variable(Declared { name: name.clone(), of_type, storage, token, ..Declared::default() }),
        };
        self.bind(name.clone(), Binding::Variable(variable));
        if is_global {
            self.scopes[0].insert(name, Binding::Variable(variable));
        }
        variable
    }

    fn note_constant(&mut self, variable: VariableId, initializer: Option<&Expr>) {
        let of_type = &self.program.variables[variable].of_type;
        if let Some(integer) = of_type.integer().filter(|it| of_type.is_const && !of_type.is_volatile && it.bits > 1)
            && let Some(initializer) = initializer
            && let Some(value) = constant_value(&self.program, initializer)
        {
            let declared = &mut self.program.variables[variable];
            declared.constant = Some(integer.wrapped(&value));
            declared.declarations.push(initializer.tokens.start - 1..initializer.tokens.end + 1);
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
            self.program.variables[variable].declarations.push(tokens.clone());
        }
    }

    /// The type in a cast or a `sizeof`.
    pub fn type_of(&mut self, typed: Node) -> Type {
        self.typed(typed).1
    }

    fn typed(&mut self, typed: Node) -> (Option<usize>, Type, Attributes) {
        let [specifiers, declarator] = children(typed);
        let specifiers = self.specifiers(specifiers);
        self.declared_type(declarator, &specifiers)
    }

    /// The token of the declared name unless there is none, its type, and all its attributes.
    pub fn declared_type(&mut self, declarator: Node, specifiers: &Specifiers) -> (Option<usize>, Type, Attributes) {
        let mut attributes = specifiers.attributes.clone();
        let (token, mut of_type) = self.declarator(declarator, specifiers.base.clone(), &mut attributes);
        of_type.alignments.extend(attributes.alignments.iter().cloned());
        if !attributes.are_understood() && !matches!(of_type.kind, TypeKind::Function(..)) {
            let spelling = format!("{} with {}", of_type.element().spelling, attributes.names.join(", "));
            of_type = Type { spelling: spelling.into(), ..Type::default() };
        }
        (token, of_type, attributes)
    }

    /// C reads a declarator from the outside in: pointers first, then the suffixes from the right, then
    /// what stands in parentheses.
    fn declarator(&mut self, node: Node, mut of_type: Type, attributes: &mut Attributes) -> (Option<usize>, Type) {
        let parts: Vec<Node> = node.into_inner().collect();
        let of_rule =
            |rules: &'static [Rule]| parts.iter().filter(move |part| rules.contains(&part.as_rule())).cloned();
        let inside_pointers = of_rule(&[Rule::pointer]).flat_map(Node::into_inner);
        for attribute in inside_pointers.chain(parts.iter().cloned()).filter(|it| it.as_rule() == Rule::attribute) {
            self.add_attribute(&attribute, attributes);
        }
        for part in of_rule(&[Rule::pointer]).chain(of_rule(&[Rule::dimension, Rule::parameters]).rev()) {
            let qualifiers = part.clone().into_inner().filter(|child| child.as_rule() == Rule::qualifier);
            let qualifiers: Vec<_> = qualifiers.map(|qualifier| self.word(&qualifier)).collect();
            if has(&qualifiers, "_Atomic") || of_type.levels().count() == MOST_LEVELS {
                of_type = Type::default();
            }
            let (alignments, inner) = (of_type.alignments.clone(), Rc::new(of_type));
            let kind = match part.as_rule() {
                Rule::pointer => TypeKind::Pointer(inner),
                Rule::dimension => {
                    let size = child(&part, Rule::assignment).map(|size| Rc::new(self.full_expression(size)));
                    TypeKind::Array(inner, size)
                }
                _ => TypeKind::Function(inner, self.in_scope(|builder| builder.parameters(part))),
            };
            let [is_const, is_volatile, is_restrict] = ["const", "volatile", "restrict"].map(|it| has(&qualifiers, it));
            of_type = Type { kind, is_const, is_volatile, is_restrict, alignments, ..Type::default() };
        }
        match of_rule(&[Rule::name, Rule::declarator]).next() {
            Some(inner) if inner.as_rule() == Rule::declarator => self.declarator(inner, of_type, attributes),
            name => (name.map(|name| self.tokens(&name).start), of_type),
        }
    }

    fn parameters(&mut self, node: Node) -> Vec<VariableId> {
        let mut parameters = Vec::new();
        for typed in node.into_inner() {
            // One without a name is named after the `,` or `)` that follows it.
            let tokens = self.tokens(&typed);
            let (name, of_type, _) = self.typed(typed);
            if !matches!(of_type.kind, TypeKind::Void) {
                let variable = self.declare_variable(name.unwrap_or(tokens.end), of_type, Storage::Parameter, false);
                let declared = &mut self.program.variables[variable];
                declared.is_register = self.program.tokens[tokens.clone()].iter().any(|token| token.is("register"));
                declared.declarations.push(tokens);
                parameters.push(variable);
            }
        }
        parameters
    }
}
