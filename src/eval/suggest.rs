//! Messages for a name that means nothing, and for operands that an operator does not take.

use zpoly_notation::syntax::{Expr, ExprKind, Problem, Symbol, Word};
use zpoly_notation::{INFIX_WORDS, KEYWORDS, PROGRAM_WORDS, closest};

use super::failure::Failure;
use super::operators::{self, AREAS, STATEMENTS, Signature};
use super::value::Value;
use super::variables::Variables;

/// With more variables than this, a typo is compared with the operators only.
const MOST_CANDIDATES: usize = 2000;

/// Every word or sign that the calculator gives a meaning, with repeats.
pub fn operator_words() -> impl Iterator<Item = &'static str> {
    let names = AREAS.iter().flat_map(|area| area.rows).flat_map(|row| row.names);
    names.chain(KEYWORDS).copied().chain(STATEMENTS.iter().map(|form| form.name))
}

fn variable_names(variables: &Variables) -> impl Iterator<Item = &str> {
    let all = if variables.len() <= MOST_CANDIDATES { variables.sorted() } else { Vec::new() };
    variables.locals().iter().map(|(name, _)| &**name).chain(all.into_iter().map(|(name, _)| name))
}

/// [`closest`] allows one slip in three letters. A shorter name is near one that has a letter more or less at its end,
/// such as `T` for `Tt`, or the same two letters.
fn short_variable_near<'a>(word: &str, variables: &'a Variables) -> Option<&'a str> {
    let is_near = |name: &&str| match (word.to_lowercase().as_bytes(), name.to_lowercase().as_bytes()) {
        (_, [b'_' | b'$', ..]) => false,
        ([a, b], [c, d]) => (a, b) == (d, c),
        ([start @ .., _], whole) | (whole, [start @ .., _]) if start == whole => true,
        _ => false,
    };
    variable_names(variables).filter(|_| word.len() < 3).find(is_near)
}

fn with_guess(problem: Problem, guess: Option<&str>) -> Problem {
    match guess {
        Some(guess) => problem.with_help(format!("did you mean `{guess}`?")),
        None => problem,
    }
}

/// A word of programs, where the parser found none of their forms.
fn misplaced_program_word(Word { text, span }: Word) -> Option<Problem> {
    let has_word = |usage: &&str| usage.split(' ').any(|word| word == text);
    let usage =
        STATEMENTS.iter().filter(|form| form.name == text || text != "do").map(|form| form.usage).find(has_word);
    let usage = usage.filter(|_| PROGRAM_WORDS.contains(&text) || matches!(text, "and" | "or" | "not"))?;
    let problem = Problem::new(span, format!("this `{text}` is no variable, and no part of a complete form"));
    Some(problem.with_help(format!("it is written `{usage}`")))
}

pub fn unknown_variable(name: Word, variables: &Variables) -> Problem {
    let Word { text, span } = name;
    if let Some(problem) = misplaced_program_word(name) {
        return problem;
    }
    if let Some(row) = operators::rows(text).first() {
        return Problem::new(span, format!("`{text}` is an operator, not a variable"))
            .with_help(format!("it is written `{}`", row.usage(text)));
    }
    if text == "_" || text.starts_with('$') {
        return Problem::new(span, format!("there is no result `{text}`"))
            .with_help("only the results of an interactive session are numbered");
    }
    let guess = closest(text, variable_names(variables)).or_else(|| short_variable_near(text, variables));
    with_guess(Problem::new(span, format!("unknown variable `{text}`")), guess)
}

/// For a word in an operator's place that has no row. It may be a misspelt variable if `is_call`.
pub fn unknown_operator(name: Word, variables: &Variables, is_call: bool) -> Problem {
    let Word { text, span } = name;
    if variables.get(text).is_some() {
        return Problem::new(span, format!("`{text}` is a variable, not an operator"))
            .with_help(format!("put an operator or a `;` after it, or apply it as `{text}(...)`"));
    }
    if let Some(problem) = misplaced_program_word(name) {
        return problem;
    }
    let candidates = variable_names(variables).filter(|_| is_call).chain(operator_words().map(|word| word as &str));
    let what = if is_call { "variable or operator" } else { "operator" };
    let foreign = super::foreign::translation(text).map(|translation| translation.usage);
    let short = || short_variable_near(text, variables).filter(|_| is_call);
    let guess = foreign.or_else(|| closest(text, candidates)).or_else(short);
    with_guess(Problem::new(span, format!("unknown {what} `{text}`")), guess)
}

/// `A intersects B` parses as two prefix operators, but it is the second word that is wrong.
pub fn unknown_infix(first: Word, operand: &Expr, variables: &Variables) -> Option<Problem> {
    let ExprKind::Prefix { operator, .. } = &*operand.kind else { return None };
    let Word { text, span } = operator.word();
    let is_operator = |word| !operators::rows(word).is_empty();
    if is_operator(first.text) || is_operator(text) || !variables.knows(first.text) {
        return None;
    }
    let problem = unknown_operator(Word { text, span }, variables, false);
    Some(with_guess(problem, closest(text, INFIX_WORDS.iter().copied())))
}

/// Adds the likely fix to the failure of `first`, if that is the `n` of `n -> { ... }`.
pub fn bare_parameter(failure: Failure, first: &Expr, rest: &[(Symbol, Expr)]) -> Failure {
    match (failure, &*first.kind, rest) {
        (Failure::Problem(problem @ Problem { help: None, .. }), ExprKind::Name(name), [(arrow, next), ..])
            if matches!((&*arrow.text, &*next.kind), ("->", ExprKind::Literal(_))) =>
        {
            problem.with_help(format!("parameters stand in square brackets: `[{name}] -> {{ ... }}`")).into()
        }
        (failure, ..) => failure,
    }
}

/// Adds the likely fix to the failure of `list`, if that is the `S` of a tuple `S[i]`.
pub fn bare_tuple(failure: Failure, list: &Expr, whole: &str) -> Failure {
    match (failure, &*list.kind) {
        (Failure::Problem(problem @ Problem { help: None, .. }), ExprKind::Name(_)) => {
            problem.with_help(format!("a tuple stands inside a literal: `{{ {whole} }}`")).into()
        }
        (failure, _) => failure,
    }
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
    // The many rows for rational sets would bury the usual ones.
    let has_rational = operands.iter().any(|operand| operand.kind().is_rational());
    let is_rational = |row: &Signature| row.operands.iter().any(|kind| kind.is_rational());
    let mut rows = operators::rows(operator.text).to_vec();
    if !has_rational && !rows.iter().all(|row| is_rational(row)) {
        rows.retain(|row| !is_rational(row));
    }
    let usages: Vec<_> = rows.iter().map(|row| row.usage(operator.text)).collect();
    let lines: Vec<_> = usages.chunks(4).map(|chunk| format!("`{}`", chunk.join("`, `"))).collect();
    Problem::new(operator.span, message).with_help(format!("{name} takes {}", lines.join(",\n")))
}
