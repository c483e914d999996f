//! The operator table as documentation, with the statements that have no row in it.

#[cfg(test)]
mod page_tests;

use super::AREAS;
use super::signature::Signature;

/// A form that the parser and the evaluator know by themselves.
pub struct StatementForm {
    pub name: &'static str,
    pub usage: &'static str,
    pub meaning: &'static str,
    pub example: &'static str,
}

pub const STATEMENTS: &[StatementForm] = &[
    StatementForm {
        name: ":=",
        usage: "name := value",
        meaning: "Binds a variable, or with `name(a, b)` on the left a function. A variable that holds a number is a \
                  constant inside literals.",
        example: "B := 4; { [i] -> [floor(i/B)] }({ [9] })",
    },
    StatementForm {
        name: "print",
        usage: "print value",
        meaning: "Prints the value, and gives it no number in a session.",
        example: "print { [0:3] }",
    },
    StatementForm {
        name: "assert",
        usage: "assert test",
        meaning: "Does nothing if the test holds. Otherwise it is an error, with a counterexample.",
        example: "assert { [1:2] } <= { [0:5] }",
    },
    StatementForm {
        name: "why",
        usage: "why test, why set",
        meaning: "Gives the evidence for a test's verdict. For an empty set or map, gives a smallest group of \
                  its constraints that cannot hold together.",
        example: "why { [i, j] : i < j and j >= 0 and j < i + 1 }",
    },
    StatementForm {
        name: "explain",
        usage: "explain test, explain project(set, name)",
        meaning: "Shows the steps of a proof that a set is empty, lies in another or equals it, that a loop is parallel or a \
                  schedule legal; or those of one elimination.",
        example: "explain empty { [x] : 0 < 3x < 3 }",
    },
    StatementForm {
        name: "write",
        usage: "write \"file\" value",
        meaning: "Replaces the file with the printed value, or with JSCoP for a SCoP. If that fails, the old file stays.",
        example: "write \"box.isl\" { [0:3, 0:3] }",
    },
    StatementForm {
        name: "read",
        usage: "read \"file\"",
        meaning: "The SCoPs in a file of C or from Polly, and otherwise the file's first literal. The file is looked for in \
                  the working folder and then beside the script.",
        example: "write \"box.isl\" { [0:3, 0:3] }; lexmax (read \"box.isl\")",
    },
    StatementForm {
        name: "parse_file",
        usage: "parse_file \"file\"",
        meaning: "The loops in a file of C, as the list (instances, must-writes, may-writes, reads, schedule tree). \
                  Several regions give a list of such lists. The file is found as for `read`.",
        example: "(parse_file \"scripts/scops/smooth.c\")[0]",
    },
    StatementForm {
        name: "source",
        usage: "source \"file\"",
        meaning: "Runs the file's statements, which share the variables. The file is found as for `read`.",
        example: "write \"seven.iscc\" 7; source \"seven.iscc\"",
    },
    StatementForm {
        name: "if",
        usage: "if test then statements else statements end",
        meaning: "Runs one branch, and has the value of its last expression. `else` may be left out.",
        example: "if empty { [0:3] } then 0 else 1 end",
    },
    StatementForm {
        name: "for",
        usage: "for name in items do statements end",
        meaning: "Runs the statements for each item of a list, or each point of a finite set. `(value for name in items if \
                  test)` is a list.",
        example: "for k in (k * k for k in 1..3) do k + 1; end",
    },
    StatementForm {
        name: "while",
        usage: "while test do statements end",
        meaning: "Runs the statements as long as the test holds.",
        example: "k := 1; while k < 100 do k := 2 * k; end; k",
    },
    StatementForm {
        name: "do",
        usage: "do statements end",
        meaning: "A block. It has the value of its last expression, and only `print` prints in it.",
        example: "f(x) := do y := x + 1; y * y end; f(2)",
    },
    StatementForm {
        name: "..",
        usage: "first..last",
        meaning: "The list of the integers from the first to the last.",
        example: "0..4 - 1",
    },
    StatementForm {
        name: "not",
        usage: "not test",
        meaning: "Whether the test fails. It binds looser than the binary operators.",
        example: "not 1 > 2",
    },
    StatementForm {
        name: "and",
        usage: "test and test",
        meaning: "Whether both hold. It binds looser than `not`, and skips the right side if the left fails.",
        example: "1 < 2 and 3 < 4",
    },
    StatementForm {
        name: "or",
        usage: "test or test",
        meaning: "Whether either holds. It binds looser than `and`, and skips the right side if the left holds.",
        example: "1 < 2 or 1 / 0 = 1",
    },
];

/// The rows that have `word` as a name or as a word of one, each with that name.
pub fn rows_about(word: &str) -> Vec<(&'static str, &'static Signature)> {
    let named = AREAS.iter().flat_map(|area| area.rows).flat_map(|row| row.names.iter().map(move |&name| (name, row)));
    named.filter(|(name, _)| *name == word || name.split(' ').any(|part| part == word)).collect()
}

impl Signature {
    /// The usage and the result: `map . map → map`.
    pub fn signature(&self, name: &str) -> String {
        let result: Vec<_> = self.result.iter().map(|kind| kind.noun()).collect();
        match result[..] {
            [noun] => format!("{} → {noun}", self.usage(name)),
            _ => format!("{} → ({})", self.usage(name), result.join(", ")),
        }
    }
}
