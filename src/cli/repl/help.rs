//! `:help`: the tour, the notation, and each operator's part of the operator table.

use colored::Colorize;

use super::Session;
use super::commands::COMMANDS;
use crate::cli::highlight::highlight;
use crate::cli::scripts;
use crate::eval::operators::{AREAS, Row, STATEMENTS, rows_about};
use crate::eval::{Evaluator, operator_words};
use crate::notation::closest;

const TOUR: [(&str, &str); 9] = [
    ("S := [n] -> { [i] : 0 <= i < n }", "a set, with a parameter"),
    ("M := { [i] -> [2i] }", "a map"),
    ("M(S);  M . M;  M^-1", "apply, compose, invert"),
    ("S + S;  S * S;  S - S", "union, intersection, difference"),
    ("lexmax S;  dom M;  card S", "operators are words"),
    ("M(S) <= S", "a test, for all values of n"),
    ("why M(S) <= S", "a counterexample"),
    ("table S;  plot { [0:3, 0:2] }", "other ways to look"),
    ("_;  $0", "the last result, and the first"),
];

const NOTATION: [(&str, &str); 12] = [
    ("{ [i, j] : 0 <= j <= i < 10 }", "comparisons chain"),
    ("[n] -> { [i] : 0 <= i < n }", "parameters are declared in front"),
    ("[n] -> { : n > 0 }", "values of the parameters alone"),
    ("{ S[i] -> A[2i + 1] }", "a map between named tuples"),
    ("{ A[0]; B[0, 0] }", "a union"),
    ("{ A[1:9:2, 0:3] }", "ranges, as first:last:step"),
    ("{ [i] : not (i < 0 or i > 9) }", "and, or, not, implies"),
    ("{ [i] : exists k : i = 3k }", "a hidden variable"),
    ("{ [i] -> [floor(i/4), i mod 4] }", "floor, ceil, mod, min, max"),
    ("{ [A[i] -> B[j]] : i < j }", "a tuple that holds a pair"),
    ("{ [i] -> i^2 : i > 0 }", "a polynomial"),
    ("{ rat: [x] : 0 <= 2x <= 1 }", "rational points"),
];

/// One line for each example, with its remark as a comment.
fn remarked(examples: &[(&str, &str)]) -> String {
    let line = |(example, remark): &(&str, &str)| highlight(&format!("  {example:<36}# {remark}"), None);
    examples.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn is_of_notation(word: &str) -> bool {
    let words = NOTATION.iter().flat_map(|(_, remark)| remark.split(", "));
    words.chain(["notation", "exists", "rat", "set", "sets"]).any(|known| known == word)
}

impl Session<'_> {
    pub(super) fn help(&mut self, topic: &str) {
        let rows = rows_about(topic);
        let command = COMMANDS.iter().find(|command| command.name == topic.trim_start_matches(':'));
        let statement = STATEMENTS.iter().find(|statement| statement.name == topic);
        match (topic, command, statement) {
            ("", ..) => self.tour(),
            ("operators", ..) => self.list_operators(),
            (_, Some(command), _) => {
                self.console.print(&format!(":{} {}\n  {}", command.name, command.argument, command.meaning))
            }
            (_, _, Some(statement)) => {
                self.entry(statement.usage, statement.meaning);
                self.example(statement.example);
            }
            _ if !rows.is_empty() => self.operator(&rows),
            _ if is_of_notation(topic) => self.console.print(&remarked(&NOTATION)),
            _ => {
                let guess = closest(topic, operator_words().filter(|&word| word != topic));
                let help = guess
                    .map_or("`:help operators` lists the topics".into(), |guess| format!("did you mean `{guess}`?"));
                self.console.error(&format!("there is no help on `{topic}`"), Some(&help));
            }
        }
    }

    fn tour(&mut self) {
        let mut text = "zpoly calculates with sets of integer tuples, and with maps between them.\n".to_string();
        text += &(remarked(&TOUR) + "\n");
        text += "Operators apply from left to right. Tab completes, Ctrl-R searches the history,\n";
        text += "Alt-Enter opens a new line, and Ctrl-C stops a calculation.";
        for command in &COMMANDS {
            text += &format!(
                "\n  {}{}",
                format!("{:<22}", format!(":{} {}", command.name, command.argument)).bold(),
                command.meaning
            );
        }
        self.console.print(&text);
    }

    fn list_operators(&mut self) {
        for area in AREAS {
            let mut names = Vec::new();
            for name in area.rows.iter().flat_map(|row| row.names) {
                if !names.contains(name) {
                    names.push(*name);
                }
            }
            self.entry(area.title, &names.join(", "));
        }
        self.entry("Statements", &STATEMENTS.iter().map(|statement| statement.name).collect::<Vec<_>>().join(", "));
    }

    fn operator(&mut self, rows: &[(&str, &Row)]) {
        for (name, row) in rows {
            self.entry(&row.signature(name), row.meaning);
        }
        self.example(rows[0].1.example);
    }

    /// A heading, and a paragraph under it that is filled to the terminal's width.
    fn entry(&mut self, heading: &str, paragraph: &str) {
        let width = self.console.style.width.unwrap_or(80);
        let mut text = heading.bold().to_string();
        let mut column = width;
        for word in paragraph.split(' ') {
            if column + 1 + word.len() >= width {
                text += "\n ";
                column = 1;
            }
            text.extend([" ", word]);
            column += 1 + word.len();
        }
        self.console.print(&text);
    }

    /// Shows the example with what it really prints. It touches no variable and no file.
    fn example(&mut self, example: &str) {
        self.console.print(&format!("{}\n> {}", "For example:".dimmed(), highlight(example, None)));
        let (printed, errors) = self.console.capture(|inner| {
            let _ = scripts::run_typed(&mut Evaluator::new(true), example, false, inner);
        });
        if errors == 0 && !printed.is_empty() {
            self.console.print(printed.trim_end());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{NOTATION, TOUR};

    #[test]
    fn the_examples_run() {
        let mut calculator = crate::Calculator::new();
        // Only a session has the numbered results of the tour's last line.
        for (example, _) in TOUR[..TOUR.len() - 1].iter().chain(&NOTATION) {
            calculator.run(example).unwrap();
        }
    }
}
