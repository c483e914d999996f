//! Tests that the compiler sees the macros and types that the reader saw.

use zpoly_notation::c::{BlockItem, Declaration, Expression, Infix, Prefix};

use super::names::{Macro, Names};
use super::plan::Plan;
use super::threads::openmp;
use crate::source::{Source, Test};

fn all(source: &Source) -> impl Iterator<Item = &Test> {
    source.premises.iter().filter_map(|premise| premise.test.as_ref())
}

fn written(text: &str) -> Expression {
    Expression::word(text).parenthesized()
}

/// The conditions for `#if`.
pub fn conditions(source: &Source) -> Vec<Expression> {
    all(source)
        .filter_map(|test| if let Test::Preprocessor(text) = test { Some(written(text)) } else { None })
        .collect()
}

/// The tests in C. They are constant, so they cost nothing at run time.
pub fn tests(source: &Source, names: &Names) -> Vec<BlockItem> {
    let expanded = |text: &str| Expression::call(names.of_macro(Macro::Expansion), [Expression::word(text)]);
    let failure = |test: &Test| match test {
        Test::Expression(text) => Some(written(text).prefixed(Prefix::Not)),
        Test::Spelling { written, expansion, or_number } => {
            // A name that is to stand for itself must be no macro.
            let expected = if written == expansion { Expression::string(written) } else { expanded(expansion) };
            let differs = Expression::call("__builtin_strcmp", [expanded(written), expected]);
            let is_no_number = or_number.then(|| is_number(expanded(written)).prefixed(Prefix::Not));
            Expression::joined(Infix::And, [differs].into_iter().chain(is_no_number))
        }
        Test::Preprocessor(_) | Test::SameInAllThreads(_) => None,
    };
    all(source).filter_map(failure).map(|failure| names.unsafe_if(failure)).collect()
}

/// Whether a string literal spells one number.
fn is_number(text: Expression) -> Expression {
    let leading = |letters: &str| Expression::call("__builtin_strspn", [text.clone(), Expression::string(letters)]);
    let length = Expression::call("__builtin_strlen", [text.clone()]);
    leading("0123456789").infix(Infix::And, leading("0123456789.eEfFlLuU").infix(Infix::Equal, length))
}

/// A test that all threads see the same in the names whose declarations are unknown, and may be thread-local.
pub fn thread_tests(plan: &Plan, names: &mut Names) -> Vec<BlockItem> {
    let texts = all(plan.source).flat_map(|test| if let Test::SameInAllThreads(all) = test { &all[..] } else { &[] });
    let (mut code, mut comparisons) = (Vec::new(), Vec::new());
    for value in texts.filter(|_| plan.pragmas.iter().any(|pragmas| pragmas.threads)).map(|text| written(text)) {
        let (of_type, seen) = (Expression::call("__typeof__", [value.clone()]), names.fresh("seen"));
        code.push(Declaration::single(of_type, seen.clone(), Some(value.clone())).into());
        comparisons.push(value.infix(Infix::Equal, seen));
    }
    let Some(are_same) = Expression::joined(Infix::And, comparisons) else { return Vec::new() };
    let reduction = Expression::call("reduction", [Expression::word(format!("&& : {}", names.is_safe()))]);
    code.extend([openmp([Expression::word("parallel"), reduction]), names.unsafe_if(are_same.prefixed(Prefix::Not))]);
    let count = names.use_of(Macro::ThreadCount);
    vec![BlockItem::when(count.infix(Infix::Greater, Expression::number(1)), plan.keeping_errno(names, code))]
}
