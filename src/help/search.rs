//! Finds operators by the words in their names, their meanings and the titles of their areas.

use std::cmp::Reverse;

use zpoly_sets::sorting::Sorting;

use super::block::Block;
use super::guide::{NOTATION, remarked};
use super::words::has;
use crate::eval::foreign::TRANSLATIONS;
use crate::eval::operators::{AREAS, STATEMENTS};

const MOST_SHOWN: usize = 10;

/// Something that a search can find.
struct Candidate {
    /// Of the candidates with one key, only the best is shown.
    key: &'static str,
    usage: String,
    meaning: String,
    names: String,
    area: &'static str,
}

/// What fits the most of the `wanted` stems, the best first.
pub fn search(wanted: &[String]) -> Vec<Block> {
    let mut hits: Vec<_> = candidates().map(|candidate| (candidate.score(wanted), candidate)).collect();
    hits.order_by_key(|&(score, _)| Reverse(score));
    let most_words = hits.first().map_or(0, |((words, _), _)| *words).max(1);
    let mut keys = Vec::new();
    hits.retain(|((words, _), candidate)| {
        let is_new = *words == most_words && !keys.contains(&candidate.key);
        keys.extend(is_new.then_some(candidate.key));
        is_new
    });
    let fits = |(_, remark): &(&str, &str)| !wanted.is_empty() && wanted.iter().all(|stem| has(remark, stem));
    let notation: Vec<_> = NOTATION.into_iter().filter(fits).collect();

    let shown = hits.into_iter().take(MOST_SHOWN);
    let mut blocks: Vec<_> = shown.map(|(_, hit)| Block::Entry { usage: hit.usage, meaning: hit.meaning }).collect();
    if keys.len() > MOST_SHOWN {
        blocks.push(Block::Prose(format!("See also: {}", keys[MOST_SHOWN..].join(", "))));
    }
    blocks.extend((!notation.is_empty()).then(|| remarked(&notation)));
    blocks
}

fn candidates() -> impl Iterator<Item = Candidate> {
    let rows = AREAS.iter().flat_map(|area| {
        area.rows.iter().map(|row| Candidate {
            key: row.names[0],
            usage: row.signature(row.names[0]),
            meaning: row.meaning.into(),
            names: row.names.join(" "),
            area: area.title,
        })
    });
    let forms = STATEMENTS.iter().map(|form| Candidate {
        key: form.name,
        usage: form.usage.into(),
        meaning: form.meaning.into(),
        names: form.name.into(),
        area: "Statements",
    });
    let translations = TRANSLATIONS.iter().map(|translation| Candidate {
        key: translation.usage,
        usage: translation.usage.into(),
        meaning: format!("Known elsewhere as `{}`.", translation.words.join("`, `")),
        names: translation.words.join(" "),
        area: "",
    });
    rows.chain(forms).chain(translations)
}

impl Candidate {
    /// How many of the words it has, and how prominently.
    fn score(&self, wanted: &[String]) -> (usize, usize) {
        let places = [(&*self.names, 4), (&*self.meaning, 2), (self.area, 1), (&*self.usage, 1)];
        let weight = |stem: &String| places.iter().filter(|(text, _)| has(text, stem)).map(|place| place.1).sum();
        let weights: Vec<usize> = wanted.iter().map(weight).filter(|&weight| weight > 0).collect();
        (weights.len(), weights.iter().sum())
    }
}
