//! Builds the type that the words before a declarator name.

use std::rc::Rc;

use zpoly_sets::num::Int;

use super::builder::{Binding, Builder, Node, Rule, child, children};
use crate::from_c::affine::constant_value;
use crate::from_c::library::is_among;
use crate::from_c::program::Definition;
use crate::from_c::token::{Tokens, after_bracket, keyword};
use crate::from_c::types::{IntegerType, Member, Record, Type, TypeKind};

/// Attributes that change neither what a variable holds and where, nor which code a call runs.
const HARMLESS_ATTRIBUTES: &str =
    "aligned always_inline artificial cold const deprecated flatten format hot leaf malloc
    maybe_unused no_instrument_function noclone noinline noipa nonnull noreturn nothrow optimize packed pure section
    target unused used visibility warn_unused_result";

/// The words before the declarators.
pub struct Specifiers {
    pub base: Type,
    /// `static`, `typedef` and the like.
    pub words: Vec<Rc<str>>,
    pub attributes: Attributes,
    pub tokens: Tokens,
}

#[derive(Clone, Default)]
pub struct Attributes {
    /// Without underscores around them. `asm` and `_Alignas` count too.
    pub names: Vec<Rc<str>>,
    pub alignments: Vec<Tokens>,
}

impl Attributes {
    pub fn are_understood(&self) -> bool {
        self.names.iter().all(|name| is_among(name, HARMLESS_ATTRIBUTES))
    }
}

pub fn has(words: &[Rc<str>], word: &str) -> bool {
    words.iter().any(|known| &**known == word)
}

impl Builder<'_> {
    pub fn specifiers(&mut self, node: Node) -> Specifiers {
        let (tokens, mut attributes) = (self.tokens(&node), Attributes::default());
        let (mut words, mut basic, mut base) = (Vec::new(), Vec::new(), None);
        for part in node.into_inner() {
            let word = self.word(&part);
            match part.as_rule() {
                Rule::qualifier => words.push(word),
                Rule::basic => basic.push(word),
                Rule::attribute => self.add_attribute(&part, &mut attributes),
                Rule::record => base = Some(self.record(part)),
                Rule::enumeration => base = Some(self.enumeration(part)),
                _ => base = Some(self.named_type(&part, word)),
            }
        }
        let mut base = match base {
            Some(base) if basic.is_empty() => base,
            Some(_) => Type::default(),
            None => basic_type(&basic),
        };
        // An atomic access also orders the accesses to other variables.
        if has(&words, "_Atomic") {
            base = Type { spelling: format!("_Atomic {}", base.spelling).into(), ..Type::default() };
        }
        Specifiers { base: qualified(base, &words), words, attributes, tokens }
    }

    fn named_type(&mut self, node: &Node, word: Rc<str>) -> Type {
        let tokens = self.tokens(node);
        match self.lookup(&word).cloned() {
            Some(Binding::Type(named, definition)) => {
                self.program.references.insert(tokens.start, Definition::Tokens(definition));
                return named;
            }
            Some(_) => self.misread = Some(tokens.start),
            None if node.as_rule() == Rule::type_of => self.note_unknown(&tokens),
            None => {}
        }
        Type { spelling: word, ..Type::default() }
    }

    /// Adds what one `__attribute__((...))`, `_Alignas(...)` or `asm(...)` says.
    pub fn add_attribute(&self, node: &Node, attributes: &mut Attributes) {
        let (all, tokens) = (&self.program.tokens, self.tokens(node));
        let mut at = tokens.start + if &*self.word(node) == "__attribute__" { 3 } else { 0 };
        while at < tokens.end && all[at].is_word() {
            let name = if all[at].is("_Alignas") { "aligned" } else { all[at].text.trim_matches('_') };
            let end = if all[at + 1].is("(") { after_bracket(all, at + 1) } else { at + 1 };
            attributes.names.push(name.into());
            attributes.alignments.extend((name == "aligned").then_some(at + 1..end));
            at = end + all[end..].iter().take_while(|token| token.is(",")).count();
        }
    }

    /// The key under which the tag of a structure, a union or an enumeration is bound.
    fn tag(&self, node: &Node) -> Option<Rc<str>> {
        child(node, Rule::name).map(|name| format!("{} {}", self.word(node), self.word(&name)).into())
    }

    fn record(&mut self, node: Node) -> Type {
        let (tag, members, tokens) = (self.tag(&node), child(&node, Rule::members), self.tokens(&node));
        // A definition completes a type of its own scope, and so does `struct s;`. A mere mention can be of any.
        let is_own = members.is_some() || self.program.tokens.get(tokens.end).is_some_and(|next| next.is(";"));
        let known = tag.as_ref().and_then(|tag| if is_own { self.scopes.last()?.get(tag) } else { self.lookup(tag) });
        let of_type = match known {
            Some(Binding::Type(known, _)) => known.clone(),
            _ => {
                self.program.records.push(Record::default());
                let kind = TypeKind::Record(self.program.records.len() - 1);
                let of_type =
                    Type { kind, spelling: tag.clone().unwrap_or_else(|| self.word(&node)), ..Type::default() };
                tag.into_iter().for_each(|tag| self.bind(tag, Binding::Type(of_type.clone(), tokens.clone())));
                of_type
            }
        };
        let TypeKind::Record(number) = of_type.kind else { return of_type };
        self.program.references.insert(tokens.start, Definition::Record(number));
        let Some(members) = members else { return of_type };
        let mut attributes = Attributes::default();
        node.clone()
            .into_inner()
            .filter(|it| it.as_rule() == Rule::attribute)
            .for_each(|it| self.add_attribute(&it, &mut attributes));
        let is_union = &*self.word(&node) == "union";
        let members = self.members(members, number).filter(|_| attributes.are_understood());
        self.program.records[number] = match members {
            None => Record { tokens, is_union, ..Record::default() },
            Some(members) => {
                let types = || members.iter().map(|member| &member.of_type);
                let is_plain = types().all(|it| !it.is_pointer() && self.program.is_plain(it));
                let has_volatile = types().any(|it| self.program.has_volatile(it));
                Record { members, is_union, tokens, is_plain, has_volatile }
            }
        };
        of_type
    }

    /// `None` unless all of them are understood. `number` is that of their own record.
    fn members(&mut self, node: Node, number: usize) -> Option<Vec<Member>> {
        let mut members = Vec::new();
        for declaration in node.into_inner().filter(|it| it.as_str() != "; ") {
            let mut parts = declaration.into_inner();
            let specifiers = self.specifiers(parts.next().filter(|it| it.as_rule() == Rule::specifiers)?);
            for declared in parts {
                let ([declarator], is_bit_field) =
                    (children(declared.clone()), child(&declared, Rule::bit_width).is_some());
                let (token, of_type, _) = self.declared_type(declarator, &specifiers);
                let is_anonymous =
                    matches!(of_type.kind, TypeKind::Record(it) if it > number) && keyword(&of_type.spelling).is_some();
                let name = token.map(|token| self.program.tokens[token].text.clone());
                let name = name.or(is_anonymous.then(|| "".into()));
                members.extend(name.map(|name| Member { name, of_type, is_bit_field }));
            }
        }
        Some(members)
    }

    /// As gcc and clang make it: `unsigned`, or `int` if a value is negative. One that needs more bits is unknown.
    fn enumeration(&mut self, node: Node) -> Type {
        let (tag, tokens) = (self.tag(&node), self.tokens(&node));
        let spelling = tag.clone().unwrap_or_else(|| "enum".into());
        if child(&node, Rule::enumerator).is_none() {
            return self.named_type(&node, spelling);
        }
        let (mut value, mut values) = (Some(Int::ZERO), Vec::new());
        for enumerator in node.into_inner().filter(|child| child.as_rule() == Rule::enumerator) {
            if let Some(given) = child(&enumerator, Rule::assignment) {
                let given = self.full_expression(given);
                value = constant_value(&self.program, &given);
            }
            value = value.filter(|value| IntegerType::INT.wrapped(value) == *value);
            self.bind(self.word(&enumerator), Binding::Enumerator(value.clone(), tokens.start + 1..tokens.end));
            values.push(value.clone());
            value = value.map(|value| value + Int::ONE);
        }
        let is_signed = values.iter().flatten().any(Int::is_negative);
        let is_packed =
            self.program.tokens.get(tokens.end).is_some_and(|it| keyword(&it.text) == Some("__attribute__"));
        let is_known = !is_packed && values.iter().all(Option::is_some);
        let kind = if is_known { TypeKind::Integer(IntegerType { bits: 32, is_signed }) } else { TypeKind::Unknown };
        let of_type = Type { kind, spelling, ..Type::default() };
        tag.into_iter().for_each(|tag| self.bind(tag, Binding::Type(of_type.clone(), tokens.clone())));
        of_type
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
pub fn basic_type(words: &[Rc<str>]) -> Type {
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
