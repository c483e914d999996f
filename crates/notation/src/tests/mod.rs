mod literals;
mod random;
mod statements;

use zpoly_sets::set::Union;

use super::syntax::Problem;
use super::{LiteralValue, read_text, write_union};

#[track_caller]
fn read(text: &str) -> Union {
    match read_text(text) {
        Ok(LiteralValue::Empty(union) | LiteralValue::Set(union) | LiteralValue::Map(union)) => union,
        other => panic!("{text}: {other:?}"),
    }
}

/// The printed form of `union`, which has to read back as an equal value.
#[track_caller]
fn printed(union: &Union) -> String {
    let mut text = String::new();
    write_union(&mut text, &union.normal_form().unwrap());
    assert!(read(&text).is_equal(union).unwrap(), "{text} is another value");
    text
}

/// The underlined text, the message and the help.
fn describe(source: &str, problem: &Problem) -> String {
    let help = problem.help.as_ref().map_or(String::new(), |help| format!(" ({help})"));
    format!("«{}» {}{help}", &source[problem.span.start..problem.span.end], problem.message)
}

/// Each input, and under it what `answer` makes of it.
fn transcript(inputs: &[&str], answer: impl Fn(&str) -> String) -> String {
    inputs
        .iter()
        .map(|input| format!("{}\n    {}\n", input.replace('\r', "").replace('\n', "⏎"), answer(input)))
        .collect()
}
