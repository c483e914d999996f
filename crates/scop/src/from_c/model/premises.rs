//! What the model rests on that the user's compiler may see otherwise.
//!
//! The model rests on the region's tokens, on the declarations of all that they name, and so on. Each
//! [doubt](crate::from_c::preprocess::Doubt) among those becomes a premise, with a test for the rewritten code.
//! Where the model has used a value, so do the macros that are certain, and the sizes of the machine's types.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use zpoly_notation::prose::counted;
use zpoly_sets::budget;
use zpoly_sets::error::Result;

use super::draft::Draft;
use super::variables::Variables;
use crate::from_c::library;
use crate::from_c::preprocess::{Doubt, Outcome, Subject};
use crate::from_c::program::{Declared, Definition, Storage};
use crate::from_c::token::{Kind, Tokens, after_bracket};
use crate::from_c::types::VariableId;
use crate::source::{Premise, Test};

/// What the model has taken from some tokens.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need {
    Values,
    /// Only what they read and write. So one number is as good as another.
    Accesses,
}

/// The search through all that the model rests on.
struct Search<'d, 'a> {
    draft: &'d mut Draft<'a>,
    open: Vec<Tokens>,
    seen: FxHashSet<Tokens>,
    need: Need,
}

impl Draft<'_> {
    pub fn find_premises(&mut self, variables: &Variables) -> Result<Vec<Premise>> {
        let (region, modelled) = (self.region.clone(), std::mem::take(&mut self.modelled));
        let mut search = Search { draft: self, open: Vec::new(), seen: FxHashSet::default(), need: Need::Values };
        search.run(modelled)?;
        search.need = Need::Accesses;
        search.run(vec![region])?;
        search.draft.place.surroundings.unbounded.iter().for_each(|doubt| search.doubt(doubt));
        self.note_assumed(variables);
        self.note_possible_declarations(variables);
        let mut known = FxHashSet::default();
        Ok(std::mem::take(&mut self.premises).into_iter().filter(|it| known.insert(it.words.clone())).collect())
    }

    fn note_premise(&mut self, words: String, test: Test) {
        self.premises.push(Premise { words, test: Some(test) });
    }

    fn note_no_macro(&mut self, name: &str) {
        self.note_premise(format!("`{name}` is no macro"), Test::Preprocessor(format!("!defined {name}")));
    }

    /// A macro of a missing header that gets a global variable's name may declare another of that name.
    fn note_possible_declarations(&mut self, variables: &Variables) {
        let program = self.program;
        for &token in self
            .place
            .surroundings
            .unknown_calls
            .iter()
            .take_while(|&&token| token < self.region.start)
            .collect::<Vec<_>>()
        {
            let mut named = program.mentioned_in(&(token..after_bracket(&program.tokens, token + 1)));
            if named.any(|it| program.variables[it].storage == Storage::Static && variables.position(it).is_some()) {
                self.note_no_macro(&program.tokens[token].text);
            }
        }
    }

    /// The premises about the variables of a bare loop nest.
    fn note_assumed(&mut self, variables: &Variables) {
        let mut probes = Vec::new();
        for variable in variables.all.iter().filter(|it| it.members.is_empty()).map(|it| it.variable) {
            let declared = self.declared(variable);
            if !declared.is_assumed {
                continue;
            }
            let (name, cell) = (declared.name.to_string(), first_cell(declared, declared.rank()));
            let is_value = declared.rank() == 0 && !declared.is_changed;
            let is_int = declared.of_type.integer().is_some();
            let is_number = format!("__builtin_classify_type({cell}) == 1 || __builtin_classify_type({cell}) == 8");
            let is_plain = if is_int {
                format!("__builtin_types_compatible_p(const __typeof__({name}) *, const int *)")
            } else {
                format!(
                    "({is_number}) && !__builtin_types_compatible_p(__typeof__({cell}) *, volatile __typeof__({cell}) *)"
                )
            };
            let kind = match declared.rank() {
                0 if is_int => "an `int`".into(),
                0 => "a number".into(),
                rank => format!("an array of numbers with {}", counted(rank, "subscript")),
            };
            self.note_premise(format!("`{name}` is {kind}"), Test::Expression(with_plain_rows(declared, is_plain)));
            let spelling = Test::Spelling { written: name.clone(), expansion: name.clone(), or_number: is_value };
            self.note_premise(format!("`{name}` is no macro{}", if is_value { ", or a number" } else { "" }), spelling);
            probes.extend((!self.is_counter(variable)).then(|| if is_value { name } else { format!("&{cell}") }));
        }
        if !probes.is_empty() {
            self.note_premise("no variable is thread-local".into(), Test::SameInAllThreads(probes));
        }
    }
}

fn first_cell(declared: &Declared, subscripts: usize) -> String {
    format!("{}{}", declared.name, "[0]".repeat(subscripts))
}

/// `test`, and that the rows of an array are arrays and no pointers.
fn with_plain_rows(declared: &Declared, test: String) -> String {
    (1..declared.rank()).map(|depth| first_cell(declared, depth)).fold(test, |test, row| {
        format!("{test} && !__builtin_types_compatible_p(__typeof__({row}), __typeof__(&{row}[0]))")
    })
}

impl Search<'_, '_> {
    /// What has been searched for its values needs no search for its accesses.
    fn run(&mut self, first: Vec<Tokens>) -> Result<()> {
        self.open = first.into_iter().rev().collect();
        while let Some(tokens) = self.open.pop() {
            budget::check()?;
            if self.seen.insert(tokens.clone()) {
                self.draft.unit.doubts.touching(&tokens).into_iter().for_each(|doubt| self.doubt(doubt));
                tokens.into_iter().try_for_each(|token| self.token(token))?;
            }
        }
        Ok(())
    }

    /// Follows a token to what it names.
    fn token(&mut self, token: usize) -> Result<()> {
        let (unit, program) = (self.draft.unit, self.draft.program);
        let variable = program.mentions.get(&token).copied();
        // A skipped branch may declare the name too, in the same function or outside all.
        let is_local = variable.is_some_and(|it| program.variables[it].storage != Storage::Static);
        for doubt in unit.doubts.declaring(&program.tokens[token].text) {
            let around = unit.definition_around(doubt.tokens.start);
            if around.map_or(!is_local, |function| function.contains(&token))
                && (doubt.tokens.start <= token || program.calls.contains_key(&token))
            {
                self.doubt(doubt);
            }
        }
        if self.need == Need::Values {
            self.machine(token);
        }
        match program.references.get(&token) {
            Some(Definition::Tokens(tokens)) => self.open.push(tokens.clone()),
            Some(Definition::Record(number)) => self.open.push(program.records[*number].tokens.clone()),
            None => {}
        }
        variable.into_iter().for_each(|variable| self.variable(variable, token));
        program.calls.get(&token).map_or(Ok(()), |name| self.function(name, token))
    }

    fn variable(&mut self, variable: VariableId, token: usize) {
        let (draft, declared) = (&*self.draft, self.draft.declared(variable));
        let (of_type, mut tokens) = (&declared.of_type, declared.declarations.iter());
        // The type says all about a parameter, and its test lets the sizes of an array differ.
        let is_typed_only = self.need == Need::Accesses
            && declared.storage == Storage::Parameter
            && draft.region.contains(&token)
            && of_type.element().is_number()
            && !(of_type.is_restrict || of_type.has_row_pointers() || draft.program.has_volatile(of_type))
            && tokens.all(|it| !self.seen.contains(it) && draft.program.references.range(it.clone()).next().is_none());
        if !is_typed_only {
            return self.open.extend(declared.declarations.iter().cloned());
        }
        let mut doubts = declared.declarations.iter().flat_map(|tokens| draft.unit.doubts.touching(tokens));
        if doubts
            .any(|it| !it.governs(&draft.region) && !matches!(it.subject, Subject::Expansion { is_certain: true, .. }))
        {
            let (cell, element) = (first_cell(declared, declared.rank()), &of_type.element().spelling);
            let test = format!("__builtin_types_compatible_p(const __typeof__({cell}) *, const {element} *)");
            let words = format!("`{}{}` is a `{element}`", declared.name, "[]".repeat(declared.rank()));
            self.draft.note_premise(words, Test::Expression(with_plain_rows(declared, test)));
        }
    }

    fn function(&mut self, name: &Rc<str>, token: usize) -> Result<()> {
        let (unit, program) = (self.draft.unit, self.draft.program);
        let function = program.functions.get(name);
        if program.is_customary(name) {
            self.draft.note_untestable(token, format!("`{name}`, which nothing defines, has its usual meaning"));
        } else if program.library_behaviour(name).is_some() {
            if program.has_unread_headers && library::is_never_macro(name, &program.system_headers) {
                self.draft.note_no_macro(name);
            }
        } else if !name.is_empty() && &**name != "assert" {
            // A macro could name the caller's own variables.
            if function.is_none() || program.has_unread_headers {
                self.draft.note_no_macro(name);
            }
            // The worst has been assumed of a barrier that touches anything.
            let effects = unit.effects_of(name)?;
            if !(effects.is_barrier && effects.writes_anything) {
                self.open.extend(function.into_iter().flat_map(|it| it.declarations.iter().cloned()));
            }
        }
        Ok(())
    }

    /// Notes what a token takes from the machine: the model has the types of 64-bit Linux on x86.
    fn machine(&mut self, token: usize) {
        let all = &self.draft.program.tokens;
        let (own, mut next_to) = (&all[token], all[token.saturating_sub(1)..].iter().step_by(2).take(2));
        let has_suffix = own.kind == Kind::Number && own.text.matches(['l', 'L']).count() == 1;
        let (words, test) = if own.is("sizeof") || has_suffix || own.is("long") && !next_to.any(|it| it.is("long")) {
            let test = "__SIZEOF_LONG__ == 8 && __SIZEOF_POINTER__ == 8";
            ("`long` and pointers have 64 bits".into(), Test::Preprocessor(test.into()))
        } else if own.is("char") && !next_to.any(|it| it.is_any(&["signed", "unsigned"])) {
            ("`char` is signed".into(), Test::Preprocessor("!defined __CHAR_UNSIGNED__".into()))
        } else if own.is("enum") {
            ("an `enum` has 32 bits".into(), Test::Expression("sizeof(enum { __zpoly_enumerator }) == 4".into()))
        } else if let Some(plain) = library::varying_type(&own.text)
            && let Some(Definition::Tokens(definition)) = self.draft.program.references.get(&token)
            && all[definition.start].place.span.end == 0
        {
            let test = format!("__builtin_types_compatible_p({}, {plain})", own.text);
            (format!("`{}` is `{plain}`", own.text), Test::Expression(test))
        } else {
            return;
        };
        self.draft.note_premise(words, test);
    }

    fn doubt(&mut self, doubt: &Doubt) {
        // Under another definition, the new code may not even compile. Only `#if` can guard against that.
        let risks = ["return", "goto", "break", "continue", "struct", "union", "_Complex"];
        if matches!(doubt.subject, Subject::Expansion { .. })
            && (self.need == Need::Values
                || doubt.tokens.start >= self.draft.region.start && doubt.tokens.end <= self.draft.region.end)
            && risks.iter().any(|word| doubt.unseen.words.contains(*word))
        {
            let doubts = &self.draft.unit.doubts;
            let can_test = |it: &&Doubt| doubts.can_be_tested_at(it, self.draft.region.start);
            let conditions: Vec<_> =
                doubt.macros.iter().flat_map(|name| doubts.defining(name)).filter(can_test).collect();
            conditions.into_iter().for_each(|condition| self.doubt(condition));
        }
        let draft = &mut *self.draft;
        let (region, start) = (draft.region.clone(), draft.region.start);
        let is_testable = draft.unit.doubts.can_be_tested_at(doubt, start);
        let mut note = |words: String, test: Option<Test>| match test.filter(|_| is_testable) {
            Some(test) => draft.note_premise(words, test),
            None => draft.note_untestable(start, words),
        };
        match &doubt.subject {
            Subject::Branches { .. } if doubt.governs(&region) => {}
            Subject::Branches { outcomes, .. } => {
                outcomes.iter().for_each(|it| note(it.words.clone(), it.condition.clone().map(Test::Preprocessor)));
            }
            Subject::NoMacro => {
                let Outcome { words, condition } = Outcome::of_name(&doubt.macros[0], false);
                note(words, condition.map(Test::Preprocessor));
            }
            Subject::Expansion { is_certain: true, is_quotable, .. }
                if self.need == Need::Accesses || !is_testable || !is_quotable => {}
            Subject::Expansion { written, expansion, is_number, is_quotable, is_from_library, .. } => {
                let value = if expansion.is_empty() { "empty".into() } else { format!("`{expansion}`") };
                let (words, or_number) = (format!("`{written}` is {value}"), *is_number && self.need == Need::Accesses);
                note(
                    words,
                    is_quotable.then(|| {
                        if *is_from_library {
                            Test::Preprocessor(format!("({written}) == ({expansion})"))
                        } else {
                            Test::Spelling { written: written.clone(), expansion: expansion.clone(), or_number }
                        }
                    }),
                );
            }
        }
    }
}
