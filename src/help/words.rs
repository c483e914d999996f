//! Compares the words of a question with those of a text by their stems, so that `tiles`, `tiled` and `tiling` are alike.

/// Words that a question has and that say nothing of its subject.
const FILLERS: &[&str] =
    &["a", "an", "and", "do", "get", "how", "i", "in", "is", "isl", "of", "out", "the", "to", "what"];

/// The stems of the words that say what `question` is about.
pub fn subjects(question: &str) -> Vec<String> {
    stems(&question.to_lowercase()).filter(|stem| !FILLERS.contains(stem)).map(Into::into).collect()
}

pub fn has(text: &str, wanted: &str) -> bool {
    mentions(text, wanted) > 0
}

/// How many words of `text` have the `wanted` stem, or start with it if it is long enough to tell.
pub fn mentions(text: &str, wanted: &str) -> usize {
    let text = text.to_lowercase();
    let fits = |stem: &&str| *stem == wanted || wanted.len() >= 4 && stem.starts_with(wanted);
    // This test is quick, and rules out most of the manual.
    if text.contains(wanted) { stems(&text).filter(fits).count() } else { 0 }
}

fn stems(lower_case: &str) -> impl Iterator<Item = &str> {
    let endings = ["ations", "ation", "ions", "ion", "ies", "ing", "es", "ed", "s", "e", "y"];
    lower_case.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(move |word| {
        endings.iter().find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() >= 3)).unwrap_or(word)
    })
}
