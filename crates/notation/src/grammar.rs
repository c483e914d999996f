//! The parser that pest makes of `grammar.pest`.

use std::ops::Range;

use pest::Parser as _;

#[derive(pest_derive::Parser)]
#[grammar = "grammar.pest"]
pub struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub type Pairs<'a> = pest::iterators::Pairs<'a, Rule>;

/// Where the literals stand in the string of a band.
#[derive(Default)]
pub struct BandText {
    /// The length of the `[n] ->` that they share.
    pub header: usize,
    pub members: Vec<Range<usize>>,
    pub domain: Option<Range<usize>>,
}

impl BandText {
    pub fn of(text: &str) -> Option<BandText> {
        let mut band = BandText::default();
        for pair in Grammar::parse(Rule::band, text).ok()? {
            let range = pair.as_span().start()..pair.as_span().end();
            match pair.as_rule() {
                Rule::band_header => band.header = range.end,
                Rule::member => band.members.push(range),
                Rule::band_domain => band.domain = Some(range),
                _ => {}
            }
        }
        Some(band)
    }
}
