//! Breaks a long result into lines: one item of a list a line, one disjunct a line, a long disjunct
//! at its `and`s, and a long sum at its terms.
//!
//! Only spaces change, so the wrapped text still reads back as the same value.

use zpoly_notation::print::phrase::{Depth, Phrase, Run};
use zpoly_notation::print::sink::{Group, Role, Sign, Sink};
use zpoly_sets::budget;

use crate::render::printable;

/// The signs before which a line may be broken, from the best to the worst.
const JOINTS: [&[Sign]; 2] = [&[Sign::SuchThat, Sign::And, Sign::Or], &[Sign::Plus, Sign::Minus]];

/// A result of more rows than this is cut short.
const MOST_ROWS: usize = 60;
/// How many rows are then left.
const ROWS_KEPT: usize = 20;

/// Wraps a result to `width` columns, and makes it safe for a terminal. Its first line starts in the column `indent`.
pub fn wrap(result: &Phrase, indent: usize, width: usize) -> Phrase {
    let mut page = Page { lines: Phrase::default(), column: indent, width, is_at_margin: false };
    page.value(result.whole(), 0);
    page.lines
}

/// Where to cut a text that would fill more than a screen or two, and how many rows it then loses.
pub fn excess(text: &str, width: usize) -> Option<(usize, usize)> {
    let mut column = 0;
    let mut row_ends = text.char_indices().filter(|&(_, character)| {
        let ends_row = character == '\n' || column == width;
        column = if ends_row { 0 } else { column } + usize::from(character != '\n');
        ends_row
    });
    let (end, _) = row_ends.nth(ROWS_KEPT - 1)?;
    let lost = 1 + row_ends.inspect(|_| budget::checkpoint()).count();
    (ROWS_KEPT + lost > MOST_ROWS).then_some((end, lost))
}

struct Page {
    lines: Phrase,
    column: usize,
    width: usize,
    /// Whether the line has only its indentation, so that a sign needs no space before it.
    is_at_margin: bool,
}

impl Page {
    fn has_room_for(&self, run: Run) -> bool {
        self.column + run.text().len() < self.width
    }

    fn put(&mut self, role: Role, text: &str) {
        let is_first = std::mem::take(&mut self.is_at_margin);
        let text = if is_first && matches!(role, Role::Sign(_)) { text.trim_start() } else { text };
        self.column += text.len();
        match role {
            Role::String | Role::Source | Role::Plain => self.lines.put(role, &printable(text)),
            _ => self.lines.put(role, text),
        }
    }

    fn push(&mut self, run: Run) {
        run.pieces().for_each(|(role, text)| self.put(role, text));
    }

    fn new_line(&mut self, margin: usize) {
        self.lines.put(Role::Plain, &format!("\n{:margin$}", ""));
        (self.column, self.is_at_margin) = (margin, true);
    }

    fn value(&mut self, value: Run, margin: usize) {
        if self.has_room_for(value) {
            return self.push(value);
        }
        for part in value.parts() {
            match part.role() {
                Some(Role::Open(_)) if part.inside().text().is_empty() => self.push(part),
                Some(Role::Open(Group::List)) => self.list(part.inside(), margin),
                Some(Role::Open(Group::Literal)) => self.literal(part.inside(), margin),
                _ => self.push(part),
            }
        }
    }

    fn list(&mut self, items: Run, margin: usize) {
        for (position, item) in items.items(&Sign::Comma).enumerate() {
            self.put(Role::Plain, if position == 0 { "(" } else { "," });
            self.new_line(margin + 2);
            self.value(item, margin + 2);
        }
        self.new_line(margin);
        self.put(Role::Plain, ")");
    }

    fn literal(&mut self, clauses: Run, margin: usize) {
        for (position, clause) in clauses.items(&Sign::Semicolon).enumerate() {
            self.put(Role::Plain, if position == 0 { "{" } else { ";" });
            for (position, disjunct) in clause.cut_before(&[Sign::Or], Depth::Outermost).enumerate() {
                let margin = margin + if position == 0 { 2 } else { 4 };
                self.new_line(margin);
                self.fill(disjunct, &JOINTS, margin + 4);
            }
        }
        self.new_line(margin);
        self.put(Role::Plain, "}");
    }

    /// Appends `run`, and goes on at `margin` before each part of it that would not fit.
    fn fill(&mut self, run: Run, joints: &[&[Sign]], margin: usize) {
        let Some((best, worse)) = joints.split_first() else { return self.push(run) };
        for (position, part) in run.cut_before(best, Depth::Any).enumerate() {
            if position > 0 && !self.has_room_for(part) {
                self.new_line(margin);
            }
            self.fill(part, worse, margin);
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::eval::{Manner, parse_literal};

    /// Also checks that the wrapped text reads back.
    fn wrapped(literal: &str, width: usize) -> String {
        let value = parse_literal("", literal).unwrap();
        let text = value.text().unwrap();
        let wrapped = super::wrap(&value.phrase(Manner::ISL).unwrap(), 6, width).into_text();
        assert_eq!(parse_literal("", &wrapped).unwrap().text().unwrap(), text);
        wrapped
    }

    #[test]
    fn a_long_result_has_one_disjunct_a_line() {
        let set = "[n] -> { A[i] : (0 <= i < n and i mod 2 = 0) or i < -5;
                            B[i, j] : 0 <= i < n and 0 <= j < n and i + j >= 17 and n >= 19 }";
        expect![[r#"
            [n] -> {
              A[i] : i <= -6
                or ((i) mod 2 = 0 and 0 <= i < n);
              B[i, j] : n >= 19 and 0 <= i < n and j >= 0
                  and 17 - i <= j < n
            }"#]]
        .assert_eq(&wrapped(set, 50));
    }

    #[test]
    fn a_long_list_has_one_item_a_line_and_a_long_sum_is_filled() {
        let list = "(1, (\"a { b; c }\", { [1] }), [n] -> { (n + 2)^6 : n > 0 })";
        expect![[r#"
            (
              1,
              ("a { b; c }", { [1] }),
              [n] -> {
                (64 + 192 * n + 240 * n^2
                    + 160 * n^3 + 60 * n^4
                    + 12 * n^5 + n^6) : n > 0
              }
            )"#]]
        .assert_eq(&wrapped(list, 36));
    }

    #[test]
    fn short_results_and_strings_stay_whole() {
        for text in ["{ [1]; [2] }", "\"a long string { with; all the signs } or words and : more }\""] {
            assert_eq!(wrapped(text, 20), text);
        }
    }
}
