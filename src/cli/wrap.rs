//! Breaks a long result into lines: one item of a list a line, one disjunct a line, a long disjunct
//! at its `and`s, and a long sum at its terms.
//!
//! Only spaces change, so the wrapped text still reads back as the same value.

use zpoly_sets::budget;
use zpoly_sets::error::Result;

use crate::eval::Value;
use crate::render::{Style, printable};

/// Where a line may be broken, from the best places to the worst.
const JOINTS: [&[&str]; 2] = [&[" : ", " and ", " or "], &[" + ", " - "]];

/// A result of more rows than this is cut short.
const MOST_ROWS: usize = 60;
/// How many rows are then left.
const ROWS_KEPT: usize = 20;

/// Wraps `text`, the notation of `value`, to `width` columns. Its first line starts in the column `indent`.
pub fn wrap(value: &Value, text: &str, indent: usize, width: usize, style: Style) -> Result<String> {
    let mut page = Page { text: String::new(), column: indent, width, style };
    page.value(value, text, 0)?;
    Ok(printable(&page.text))
}

/// Cuts a text that would fill more than a screen or two. Gives the number of rows that it lost.
pub fn cut_short(text: &mut String, width: usize) -> Option<usize> {
    let mut column = 0;
    let mut row_ends = text.char_indices().filter(|&(_, character)| {
        let ends_row = character == '\n' || column == width;
        column = if ends_row { 0 } else { column } + usize::from(character != '\n');
        ends_row
    });
    let (end, _) = row_ends.nth(ROWS_KEPT - 1)?;
    let lost = 1 + row_ends.count();
    (ROWS_KEPT + lost > MOST_ROWS).then(|| {
        text.truncate(end);
        lost
    })
}

struct Page {
    text: String,
    column: usize,
    width: usize,
    style: Style,
}

impl Page {
    fn has_room_for(&self, text: &str) -> bool {
        self.column + text.len() < self.width
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.column += text.len();
    }

    fn new_line(&mut self, margin: usize) {
        budget::checkpoint();
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n(' ', margin));
        self.column = margin;
    }

    fn value(&mut self, value: &Value, text: &str, margin: usize) -> Result<()> {
        let braces = text.strip_suffix(" }").and_then(|text| text.split_once("{ "));
        match (value, braces) {
            _ if self.has_room_for(text) => self.push(text),
            (Value::List(items), _) => self.list(items, margin)?,
            (Value::Tree(_), _) | (_, None | Some((_, ""))) => self.push(text),
            (_, Some((parameters, pieces))) => self.literal(parameters, pieces, margin),
        }
        Ok(())
    }

    fn list(&mut self, items: &[Value], margin: usize) -> Result<()> {
        for (position, item) in items.iter().enumerate() {
            self.push(if position == 0 { "(" } else { "," });
            self.new_line(margin + 2);
            self.value(item, &self.style.item_text(item)?, margin + 2)?;
        }
        self.new_line(margin);
        self.push(if items.is_empty() { "()" } else { ")" });
        Ok(())
    }

    fn literal(&mut self, parameters: &str, pieces: &str, margin: usize) {
        self.push(parameters);
        for (position, piece) in cut_before(pieces, &["; "], 0).into_iter().enumerate() {
            self.push(if position == 0 { "{" } else { ";" });
            for (position, disjunct) in cut_before(piece.trim_start_matches(';'), &[" or "], 0).into_iter().enumerate()
            {
                let margin = margin + if position == 0 { 2 } else { 4 };
                self.new_line(margin);
                self.fill(disjunct.trim_start(), &JOINTS, margin + 4);
            }
        }
        self.new_line(margin);
        self.push("}");
    }

    /// Appends `text`, and goes on at `margin` before each phrase that would not fit.
    fn fill(&mut self, text: &str, joints: &[&[&str]], margin: usize) {
        let Some((best, worse)) = joints.split_first() else { return self.push(text) };
        for (position, mut phrase) in cut_before(text, best, usize::MAX).into_iter().enumerate() {
            if position > 0 && !self.has_room_for(phrase) {
                self.new_line(margin);
                phrase = phrase.trim_start();
            }
            self.fill(phrase, worse, margin);
        }
    }
}

/// Cuts `text` before each of the `joints` that stands in no more than `deepest` brackets.
fn cut_before<'a>(text: &'a str, joints: &[&str], deepest: usize) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (position, character) in text.char_indices() {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ if position > 0 && depth <= deepest && joints.iter().any(|it| text[position..].starts_with(it)) => {
                parts.push(&text[start..position]);
                start = position;
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::eval::parse_literal;

    /// Also checks that the wrapped text reads back.
    fn wrapped(literal: &str, width: usize) -> String {
        let value = parse_literal("", literal).unwrap();
        let text = value.text().unwrap();
        let wrapped = super::wrap(&value, &text, 6, width, Default::default()).unwrap();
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
