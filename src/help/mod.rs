//! Help on a topic, as blocks that a front end lays out.
//!
//! A topic is an operator, a page of the `guide` or of the `manual`, a name from isl or islpy, or else some `words`
//! to `search` the operators and the manual for.

mod block;
mod guide;
mod manual;
mod markdown;
mod search;
#[cfg(test)]
mod tests;
mod words;

use zpoly_notation::closest;
use zpoly_sets::error::{Error, Result};

use crate::eval::foreign::{TRANSLATIONS, translation};
use crate::eval::operators::{STATEMENTS, rows_about};
use crate::eval::{Evaluator, Script, operator_words};
use crate::render::{Style, Transcript};
pub use block::{Block, lay_out};
#[cfg(test)]
pub use markdown::sections;

/// The types that start the names of isl's functions and islpy's methods, the longer ones first.
const ISL_TYPES: [&str; 9] = [
    "pw_qpolynomial_fold",
    "pw_qpolynomial",
    "pwqpolynomial",
    "schedule_constraints",
    "access_info",
    "ast_build",
    "schedule",
    "set",
    "map",
];

/// The help on `topic`, with the results of its examples in `style`. No topic gives a tour.
pub fn page(topic: &str, style: Style) -> Result<Vec<Block>> {
    let topic = topic.trim().trim_matches(['"', '\'', '`']);
    let known = about_name(topic, style).or_else(|| manual::page(topic));
    known.or_else(|| about_name(&bare_name(topic), style)).or_else(|| found(topic)).ok_or_else(|| {
        let guess = closest(topic, topics().into_iter().filter(|&word| word != topic));
        let help =
            guess.map_or("`:help operators` lists the topics".into(), |guess| format!("did you mean `{guess}`?"));
        Error::invalid(format!("there is no help on `{topic}`")).with_help(help)
    })
}

/// The words that have a page of their own.
pub fn topics() -> Vec<&'static str> {
    let foreign = TRANSLATIONS.iter().flat_map(|translation| translation.words);
    operator_words()
        .chain(guide::PAGES)
        .chain(foreign.copied())
        .chain(manual::PAGES.iter().map(|page| page.0))
        .collect()
}

/// The operators and the sections of the manual that fit a question.
fn found(question: &str) -> Option<Vec<Block>> {
    let wanted = words::subjects(question);
    let mut blocks = search::search(&wanted);
    blocks.extend(manual::search(&wanted));
    (!blocks.is_empty()).then_some(blocks)
}

/// `isl_union_set_project_out` and `Set.project_out()` are `project_out`.
fn bare_name(topic: &str) -> String {
    let name = topic.trim_end_matches("()").to_lowercase().replace([' ', '-'], "_");
    let method = name.rsplit(['.', ':']).next().filter(|method| !method.is_empty()).unwrap_or(&name);
    let Some(function) = method.strip_prefix("isl_") else { return method.into() };
    let function = function.trim_start_matches("union_").trim_start_matches("basic_");
    ISL_TYPES.iter().find_map(|kind| function.strip_prefix(kind)?.strip_prefix('_')).unwrap_or(function).into()
}

fn about_name(name: &str, style: Style) -> Option<Vec<Block>> {
    let entry = |usage: String, meaning: &str| Block::Entry { usage, meaning: meaning.into() };
    let (forms, rows) = (STATEMENTS.iter().filter(|form| form.name == name), rows_about(name));
    let mut blocks: Vec<_> = forms.clone().map(|form| entry(form.usage.into(), form.meaning)).collect();
    blocks.extend(rows.iter().map(|(name, row)| entry(row.signature(name), row.meaning)));
    if let Some(first) = forms.map(|form| form.example).chain(rows.iter().map(|(_, row)| row.example)).next() {
        blocks.extend(example(first, style));
        // A word such as `mod` is an operator, and a part of the notation too.
        blocks.extend(guide::page(name).into_iter().flatten());
        return Some(blocks);
    }
    guide::page(name).or_else(|| {
        let translation = translation(name)?;
        blocks.push(Block::Prose(format!("zpoly writes `{name}` as `{}`.", translation.usage)));
        blocks.extend(example(translation.example, style));
        Some(blocks)
    })
}

/// The example with what it really prints. It touches no variable and no file.
fn example(statements: &str, style: Style) -> Vec<Block> {
    let mut transcript = Transcript::new(style);
    let ended = Evaluator::new(true).run(Script::named("example"), &mut statements.as_bytes(), &mut transcript);
    let printed = transcript.printed.trim_end();
    let is_sound = ended.is_ok() && transcript.error.is_none() && !printed.is_empty();
    let blocks = [Block::Prose("For example:".into()), Block::Code(format!("> {statements}"))];
    blocks.into_iter().chain(is_sound.then(|| Block::Output(printed.into()))).collect()
}
