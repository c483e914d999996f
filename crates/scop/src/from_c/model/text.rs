//! Where a region and its statements stand in the file, and how they are written there.

use std::ops::Range;

use super::draft::{Draft, DraftStatement};
use crate::from_c::preprocess::Directive;
use crate::from_c::syntax::Tokens;

impl Draft<'_> {
    /// The bytes of the file that hold `tokens` and no others. There are none if a macro makes some of
    /// them together with their neighbours.
    fn bytes_of(&self, tokens: &Tokens) -> Option<Range<usize>> {
        let (all, span) = (&self.program.tokens, self.program.place(tokens).span);
        let starts_alone = tokens.start.checked_sub(1).is_none_or(|before| all[before].place.span.end <= span.start);
        let ends_alone = all.get(tokens.end).is_none_or(|after| after.place.span.start >= span.end);
        let is_in_file = all[tokens.clone()].iter().all(|token| token.place.header.is_none());
        (starts_alone && ends_alone && is_in_file).then_some(span.start..span.end)
    }

    fn directives_in(&self, bytes: Range<usize>) -> impl Iterator<Item = &Directive> {
        self.unit.directives.iter().filter(move |directive| bytes.contains(&directive.span.start))
    }

    /// The bytes of the region, with the pragmas of its first loop.
    pub fn region_bytes(&mut self) -> Range<usize> {
        let (region, unit) = (self.region.clone(), self.unit);
        let span = self.program.place(&region).span;
        if self.bytes_of(&region).is_none() {
            self.note_obstacle(region.start, "a macro or a header holds a part of the region");
        }
        let is_about_first_loop = |directive: &&Directive| {
            directive.pragma.as_ref().is_some_and(|(text, token)| *token == region.start && !text.ends_with("scop"))
        };
        let before = unit.directives.iter().rev().skip_while(|directive| directive.span.start >= span.start);
        let start = before.take_while(is_about_first_loop).last().map_or(span.start, |first| first.span.start);
        // These say only how to run one loop, so they may go with it.
        let is_harmless = |text: &str| {
            !text.starts_with("omp") || ["omp parallel for", "omp simd"].iter().any(|it| text.starts_with(it))
        };
        let obstacle = self
            .directives_in(start..span.end)
            .find(|it| it.pragma.as_ref().is_none_or(|(text, _)| !is_harmless(text)));
        if let Some(directive) = obstacle {
            let line = unit.line_starts.partition_point(|&start| start <= directive.span.start);
            self.obstacle.get_or_insert(format!("line {line}: the region holds a preprocessor directive"));
        }
        start..span.end
    }

    /// The statement as written and without labels. If it has no text of its own, its macros are expanded.
    pub fn text(&self, statement: &DraftStatement) -> String {
        let (tokens, labels) = (&statement.tokens, &statement.inner_labels);
        let text = self.as_written(tokens, labels).unwrap_or_else(|| {
            let is_of_label = |token: &usize| labels.iter().any(|label| (*label..label + 2).contains(token));
            let kept = tokens.clone().filter(|token| !is_of_label(token));
            kept.map(|token| &*self.program.tokens[token].text).collect::<Vec<_>>().join(" ")
        });
        match statement.declares {
            Some(variable) => format!("{} = {text};", self.declared(variable).name),
            None => text,
        }
    }

    fn as_written(&self, tokens: &Tokens, labels: &[usize]) -> Option<String> {
        let bytes = self.bytes_of(tokens).filter(|bytes| self.directives_in(bytes.clone()).next().is_none())?;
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
