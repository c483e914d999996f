//! Messages for a name that means nothing, and for operands that an operator does not take.

use super::operators::{self, AREAS, STATEMENTS};
use super::value::Value;
use super::variables::Variables;
use crate::notation::syntax::{Problem, Word};
use crate::notation::{KEYWORDS, closest};

/// With more variables than this, a typo is compared with the operators only.
const MOST_CANDIDATES: usize = 2000;

/// Every word or sign that the calculator gives a meaning, with repeats.
pub fn operator_words() -> impl Iterator<Item = &'static str> {
    let names = AREAS.iter().flat_map(|area| area.rows).flat_map(|row| row.names);
    names.chain(KEYWORDS).copied().chain(STATEMENTS.iter().map(|form| form.name))
}

fn variable_names(variables: &Variables) -> impl Iterator<Item = &str> {
    let all = if variables.len() <= MOST_CANDIDATES { variables.sorted() } else { Vec::new() };
    all.into_iter().map(|(name, _)| name)
}

fn with_guess(problem: Problem, guess: Option<&str>) -> Problem {
    match guess {
        Some(guess) => problem.with_help(format!("did you mean `{guess}`?")),
        None => problem,
    }
}

pub fn unknown_variable(name: Word, variables: &Variables) -> Problem {
    let Word { text, span } = name;
    if let Some(row) = operators::rows(text).first() {
        return Problem::new(span, format!("`{text}` is an operator, not a variable"))
            .with_help(format!("it is written `{}`", row.usage(text)));
    }
    if text == "_" || text.starts_with('$') {
        return Problem::new(span, format!("there is no result `{text}`"))
            .with_help("only the results of an interactive session are numbered");
    }
    with_guess(Problem::new(span, format!("unknown variable `{text}`")), closest(text, variable_names(variables)))
}

/// For a word in an operator's place that has no row. It may be a misspelt variable if `is_call`.
pub fn unknown_operator(name: Word, variables: &Variables, is_call: bool) -> Problem {
    let Word { text, span } = name;
    if text == "parse_file" {
        return Problem::new(span, "zpoly does not read C")
            .with_help("export the loops with LLVM Polly's `-polly-export-jscop`, and `read` the `.jscop` file");
    }
    if variables.get(text).is_some() {
        return Problem::new(span, format!("`{text}` is a variable, not an operator"))
            .with_help(format!("put an operator or a `;` after it, or apply it as `{text}(...)`"));
    }
    let candidates = variable_names(variables).filter(|_| is_call).chain(operator_words().map(|word| word as &str));
    let what = if is_call { "variable or operator" } else { "operator" };
    with_guess(Problem::new(span, format!("unknown {what} `{text}`")), closest(text, candidates))
}

pub fn wrong_operands(operator: Word, operands: &[Value]) -> Problem {
    let given: Vec<_> = operands.iter().map(|operand| operand.kind().described()).collect();
    let (message, name) = match (operator.text, &given[..]) {
        ("()", [callee, argument]) => (format!("cannot apply {callee} to {argument}"), "application".into()),
        (name, [others @ .., last]) if !others.is_empty() => {
            (format!("`{name}` cannot take {} and {last}", others.join(", ")), format!("`{name}`"))
        }
        (name, _) => (format!("`{name}` cannot take {}", given.concat()), format!("`{name}`")),
    };
    let usages: Vec<_> = operators::rows(operator.text).iter().map(|row| row.usage(operator.text)).collect();
    let lines: Vec<_> = usages.chunks(4).map(|chunk| format!("`{}`", chunk.join("`, `"))).collect();
    Problem::new(operator.span, message).with_help(format!("{name} takes {}", lines.join(",\n")))
}
