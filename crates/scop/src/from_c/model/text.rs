//! Where a region and its statements stand in the file, and how they are written there.

use std::collections::BTreeSet;
use std::ops::Range;

use super::draft::{Draft, DraftStatement};
use super::variables::Variables;
use crate::from_c::preprocess::words_in;
use crate::from_c::token::Tokens;

impl Draft<'_> {
    /// The bytes of the file that hold `tokens` and no others. There are none if a macro makes some of
    /// them together with their neighbours.
    pub fn bytes_of(&self, tokens: &Tokens) -> Option<Range<usize>> {
        let (all, span) = (&self.program.tokens, self.program.place(tokens).span);
        let starts_alone = tokens.start.checked_sub(1).is_none_or(|before| all[before].place.span.end <= span.start);
        let ends_alone = all.get(tokens.end).is_none_or(|after| after.place.span.start >= span.end);
        let is_in_file = all[tokens.clone()].iter().all(|token| token.place.header.is_none());
        (starts_alone && ends_alone && is_in_file).then_some(span.start..span.end)
    }

    /// Where the first directive among `bytes` starts.
    pub fn directive_in(&self, bytes: &Range<usize>) -> Option<usize> {
        let all = &self.unit.directives;
        all.get(all.partition_point(|span| span.start < bytes.start))
            .map(|span| span.start)
            .filter(|&at| at < bytes.end)
    }

    /// The statement as written and without labels. If it has no text of its own, its macros are expanded.
    pub fn text(&mut self, number: usize) -> String {
        let DraftStatement { tokens, inner_labels: labels, declares, continues, .. } = &self.statements[number];
        let (tokens, declares, continues) = (tokens.clone(), *declares, *continues);
        let text = self.as_written(&tokens, labels).unwrap_or_else(|| self.expanded(number));
        match declares {
            Some(variable) => format!("{} = {text};", self.declared(variable).name),
            None if continues => format!("do {text} while (0);"),
            None => text,
        }
    }

    fn expanded(&mut self, number: usize) -> String {
        let DraftStatement { tokens, inner_labels, .. } = &self.statements[number];
        let is_of_label = |token: &usize| inner_labels.iter().any(|label| (*label..label + 2).contains(token));
        let kept = tokens.clone().filter(|token| !is_of_label(token));
        let words: Vec<&str> = kept.map(|token| &*self.program.tokens[token].text).collect();
        if let Some(name) = words.iter().find(|word| self.unit.doubts.is_macro(word, self.region.start)) {
            self.note_obstacle(tokens.start, &format!("the macro `{name}` would be expanded twice"));
        }
        words.join(" ")
    }

    /// The words of a statement, as written and expanded, that are no mention of one of `variables`.
    pub fn other_names(&self, statement: &DraftStatement, variables: &Variables) -> BTreeSet<String> {
        let (all, mentions) = (&self.program.tokens, &self.program.mentions);
        let is_mention = |token: &usize| mentions.get(token).is_some_and(|&it| variables.position(it).is_some());
        let mut names = BTreeSet::new();
        for token in statement.tokens.clone() {
            let (own, span) = (&all[token], all[token].place.span);
            let written = &self.unit.file.text[span.start..span.end];
            names.extend((own.is_word() && !is_mention(&token)).then(|| own.text.to_string()));
            // The words in the use of a macro may be pasted, or made a string.
            if written != &*own.text && (token == statement.tokens.start || all[token - 1].place.span != span) {
                names.extend(words_in(written).map(|word| word.to_string()));
            }
        }
        names
    }

    fn as_written(&self, tokens: &Tokens, labels: &[usize]) -> Option<String> {
        let bytes = self.bytes_of(tokens).filter(|bytes| self.directive_in(bytes).is_none())?;
        let (file, mut text, mut start) = (&self.unit.file.text, String::new(), bytes.start);
        for label in labels {
            let label = self.bytes_of(&(*label..label + 2))?;
            text += &file[start..label.start];
            start = label.end + file[label.end..].bytes().take_while(|&byte| byte == b' ').count();
        }
        Some(text + &file[start..bytes.end])
    }

    /// The blanks at the start of the region's first line.
    pub fn indentation(&self) -> String {
        let line = &self.unit.file.text[self.unit.line_starts[self.unit.line(self.region.start) - 1]..];
        line.chars().take_while(|letter| matches!(letter, ' ' | '\t')).collect()
    }
}
