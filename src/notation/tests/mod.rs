mod statements;

use super::syntax::Problem;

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
