//! What keeps a region from being rewritten, although its model is right.
//!
//! The new code is one block in place of the region. It has other loops, holds a statement's text several times,
//! and declares the region's variables earlier.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use super::draft::Draft;
use super::variables::Variables;
use crate::from_c::library;
use crate::from_c::preprocess::{Doubt, Pragma, Subject, words_in};
use crate::from_c::token::keyword;
use crate::source::{Scope, Variable};

impl Draft<'_> {
    /// Gives the bytes of the region.
    pub fn check_text(&mut self) -> Range<usize> {
        let (unit, region) = (self.unit, self.region.clone());
        let span = self.program.place(&region).span;
        let bytes = span.start..span.end;
        if let Some(pragma) = self.pragma_in_the_way(&bytes) {
            let text = if pragma.text.is_empty() { "`_Pragma`".into() } else { format!("`#pragma {}`", pragma.text) };
            let line = unit.line_at(pragma.place.span.start);
            self.obstacle.get_or_insert(format!("line {line}: {text} is about the loops as they are written"));
        }
        if let Some(directive) = self.directive_in(&bytes) {
            let line = unit.line_at(directive);
            self.obstacle.get_or_insert(format!("line {line}: the region holds a preprocessor directive"));
        }
        if self.bytes_of(&region).is_none() {
            self.note_obstacle(region.start, "a macro or a header holds a part of the region");
        }
        let shows_place = |word: &str| word == "assert" || library::depends_on_place(word);
        if let Some(token) = region.clone().find(|&token| shows_place(&self.program.tokens[token].text)) {
            self.note_obstacle(
                token,
                &format!("`{}` depends on its place in the file", self.program.tokens[token].text),
            );
        }
        for doubt in unit.doubts.touching(&region) {
            let words = &doubt.unseen.words;
            let is_before = doubt.unseen.is_unbounded && doubt.tokens.end == region.start;
            let cause = match doubt.subject {
                _ if words.contains("__COUNTER__")
                    || words.contains("__LINE__") && doubt.tokens.end > region.start && !doubt.governs(&region) =>
                {
                    "a macro may depend on its place"
                }
                _ if doubt.governs(&region) && unit.file.counts_lines => {
                    "the lines after this `#if` could get other numbers"
                }
                Subject::Branches { .. } if is_before && self.place.statements.len() == 1 => continue,
                _ if is_before || doubt.tokens.start == region.end && words.contains("else") => {
                    "the compiler may see other text next to the region"
                }
                _ => continue,
            };
            self.note_obstacle(region.start, cause);
        }
        bytes
    }

    /// Even the original loops move into a block, after the declarations of the variables that outlive the region.
    /// So no other definition of a macro may declare a name for the code after it, or use one of those names.
    fn check_other_definitions(&mut self, described: &[Variable]) {
        let surviving: Vec<&str> =
            described.iter().filter(|it| it.scope != Scope::Outside && it.is_live_out).map(|it| &*it.c_name).collect();
        let (region, statements) = (self.region.clone(), self.place.statements);
        let is_in_the_way = |doubt: &&Doubt| {
            let Doubt { tokens, unseen, .. } = doubt;
            let is_outermost = statements.binary_search_by_key(&tokens.start, |it| it.tokens.start).is_ok();
            let may_declare = !unseen.declared.is_empty() || unseen.is_unbounded && tokens.is_empty();
            !doubt.governs(&region)
                && (is_outermost && may_declare || surviving.iter().any(|name| unseen.words.contains(*name)))
        };
        if let Some(doubt) = self.unit.doubts.touching(&region).into_iter().find(is_in_the_way) {
            self.note_obstacle(
                doubt.tokens.start.min(region.end - 1),
                "another definition of a macro may declare or use a name that would move",
            );
        }
    }

    /// One in the region or just before it, or one of OpenMP or OpenACC about a statement around it.
    fn pragma_in_the_way(&self, bytes: &Range<usize>) -> Option<&Pragma> {
        let (unit, region) = (self.unit, &self.region);
        let first = self.place.statements[0].unlabelled().start;
        let mut near =
            unit.pragmas_at(self.place.statements[0].tokens.start, region.end).filter(|pragma| !pragma.is_marker());
        let own = near.find(|it| bytes.contains(&it.place.span.start) || it.token <= first && it.binds_statement());
        let starts = self.place.enclosing.iter().flat_map(|outer| [outer.tokens.start, outer.unlabelled().start]);
        let mut outer = starts.chain([self.place.surroundings.start]).flat_map(|token| unit.pragmas_at(token, token));
        own.or_else(|| outer.find(|it| it.binds_statement() && (it.words.contains("omp") || it.words.contains("acc"))))
    }

    /// The new code names and declares the variables at the start of the region, and must mean the same by them.
    pub fn check_names(&mut self, variables: &Variables, described: &[Variable]) {
        self.check_other_definitions(described);
        let (program, start) = (self.program, self.region.start);
        let types = described.iter().flat_map(|it| words_in(&it.element_type)).collect::<BTreeSet<_>>();
        let names = described.iter().map(|it| &*it.c_name).chain(["long", "if", "else", "for", "sizeof"]);
        // The type of a variable that outlives the region is given as written.
        let keywords = types.iter().map(|word| &**word).filter(|word| keyword(word).is_some());
        if let Some(name) = names.chain(keywords).find(|name| self.unit.doubts.is_macro(name, start)) {
            self.note_obstacle(start, &format!("`{name}` is also a macro"));
        }
        let mut aliases =
            self.unit.pragmas.iter().filter(|it| it.text.starts_with("weak") || it.text.starts_with("redefine"));
        let is_named = |word: &&Rc<str>| self.region.clone().any(|token| program.tokens[token].text == **word);
        if let Some(name) = aliases.find_map(|pragma| pragma.words.iter().filter(|it| &***it != "weak").find(is_named))
        {
            self.note_untestable(start, format!("`{name}`, which a pragma gives another name, is a thing of its own"));
        }
        let own: BTreeSet<&str> = self.locals.keys().map(|&local| &*program.variables[local].name).collect();
        let is_declared_here = |variable: usize| self.region.contains(&program.variables[variable].token);
        let is_other = |&token: &usize| {
            own.contains(&*program.tokens[token].text)
                && !self.declarators.contains(&token)
                && !program.tokens[token - 1].is_any(&[".", "->"])
                && !program.mentions.get(&token).is_some_and(|&variable| is_declared_here(variable))
        };
        let outer = variables.all.iter().map(|it| it.variable).filter(|&variable| !is_declared_here(variable));
        let mut others = (self.region.clone().filter(is_other).map(|token| &program.tokens[token].text))
            .chain(outer.map(|variable| &program.variables[variable].name));
        if let Some(name) = others.find(|name| own.contains(&***name)) {
            self.note_obstacle(start, &format!("the region declares `{name}`, and also needs another `{name}`"));
        }
    }
}
