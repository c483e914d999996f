//! What `explain` shows: lines for a reader, and the proofs behind them.
//!
//! A `listing` numbers the constraints of one piece. `steps` goes on from there with a proof, `witness` with a point,
//! and `projection` with the shadows of one variable. `picture` has what a plot shows.

mod listing;
mod picture;
mod projection;
mod steps;
mod witness;

use zpoly_notation::print::phrase::Phrase;
use zpoly_notation::print::sink::{Role, Sink};
use zpoly_sets::error::Result;
use zpoly_sets::num::Int;

use crate::claim::{Piece, Pieces, Side};
use crate::proof::Proof;
use picture::Depicted;
pub use picture::{Subject, is_small_polygon};

/// A remark starts in this column at the latest, so that one long constraint does not push all others away.
const WIDEST_FORMULA: usize = 40;

#[derive(Clone, Default)]
pub struct Explanation {
    /// The value of the test. A projection has none.
    pub verdict: Option<bool>,
    pub lines: Vec<Line>,
    /// One proof for each conjunction that has to be empty.
    pub cases: Vec<Proof>,
    /// The value of each variable at a point that refutes the claim.
    pub witness: Option<Vec<(String, Int)>>,
    depicted: Vec<Depicted>,
}

/// A constraint with its number and its reason, or with only a `remark` a sentence.
#[derive(Clone, Default, PartialEq)]
pub struct Line {
    /// How many splits are around it.
    pub depth: usize,
    pub number: Option<usize>,
    pub formula: Phrase,
    /// Its words have the role `Plain`.
    pub remark: Phrase,
}

impl Line {
    fn sentence(text: &str) -> Line {
        Line { remark: words(text), ..Line::default() }
    }

    pub fn is_sentence(&self) -> bool {
        self.formula.text().is_empty()
    }

    /// `(7)`, or nothing.
    pub fn label(&self) -> String {
        self.number.map_or(String::new(), |number| format!("({number})"))
    }
}

fn words(text: &str) -> Phrase {
    Phrase::of(|out| out.put(Role::Plain, text))
}

/// A set that has to be empty.
pub struct Obligation {
    /// What its points would be, such as `in A but not in B`. It may be empty.
    pub title: String,
    pub pieces: Pieces,
    /// The constraints to evaluate at a witness, if they are not those of its piece. The columns are the same.
    shown: Option<Piece>,
}

impl Obligation {
    pub fn new(title: String, pieces: Pieces) -> Obligation {
        Obligation { title, pieces, shown: None }
    }

    /// That `inner` lies in `outer`: one obligation for each piece of `inner`. The sets come with their names.
    pub fn of_inclusion([inner, outer]: [(&str, &Pieces); 2]) -> Result<Vec<Obligation>> {
        let title = format!("in {} but not in {}", inner.0, outer.0);
        let outer = outer.1.clone().named(outer.0).without_existentials()?;
        let obligation = |piece: Piece| {
            let holes: Vec<&Piece> = outer.0.iter().filter(|hole| hole.space == piece.space).collect();
            let mut shown = piece.clone();
            for (number, hole) in (1..).zip(&holes) {
                let first = shown.body.constraints.len();
                shown.body.absorb(&hole.body, &piece.shared_with(hole, 0..piece.space.len()));
                for constraint in shown.body.constraints[first..].iter_mut().filter(|_| holes.len() > 1) {
                    constraint.source = format!("piece {number} of {}", constraint.source).into();
                }
            }
            let mut own = shown.clone();
            own.body.constraints.truncate(piece.body.constraints.len());
            let pieces = Pieces(vec![own]).without(Side::Whole, &outer)?;
            Ok(Obligation { title: title.clone(), pieces, shown: Some(shown) })
        };
        inner.1.clone().named(inner.0).0.into_iter().map(obligation).collect()
    }
}

impl Explanation {
    /// Adds a proof for each piece of the `obligations`, or if one has a point, that point alone.
    /// Tells whether they are all empty.
    pub fn settle(&mut self, obligations: &[Obligation]) -> Result<bool> {
        let cases = || obligations.iter().flat_map(|it| it.pieces.0.iter().map(move |piece| (it, piece)));
        for (obligation, piece) in cases() {
            if let Some(point) = piece.body.system().find_point()? {
                self.add_witness(&obligation.title, obligation.shown.as_ref().unwrap_or(piece), point);
                return Ok(false);
            }
        }
        let (mut blocks, mut needs_heading) = (Vec::new(), false);
        for (obligation, piece) in cases() {
            let (listing, proof) = steps::prove(piece)?;
            needs_heading |= listing.uses_nameless_coordinate();
            let block = (listing.heading(&obligation.title), listing.lines);
            if !blocks.contains(&block) {
                blocks.push(block);
                self.cases.push(proof);
            }
        }
        let count = blocks.len();
        for (number, (heading, lines)) in (1..).zip(blocks) {
            if count > 1 {
                let mut numbered = Line::sentence(&format!("Case {number} of {count}: "));
                numbered.remark.append(&heading.remark);
                self.add_paragraph(numbered);
            } else if needs_heading || !obligations[0].title.is_empty() {
                self.add_paragraph(heading);
            }
            self.lines.extend(lines);
        }
        Ok(true)
    }

    /// Adds the last line. `cause` goes on from `True:` or `False:`.
    pub fn conclude(&mut self, verdict: bool, cause: &str) {
        self.verdict = Some(verdict);
        let line = Line::sentence(&format!("{}: {cause}.", if verdict { "True" } else { "False" }));
        if self.lines.iter().any(Line::is_sentence) { self.add_paragraph(line) } else { self.lines.push(line) }
    }

    fn add_paragraph(&mut self, first: Line) {
        self.lines.extend((!self.lines.is_empty()).then(Line::default));
        self.lines.push(first);
    }

    /// One string a line, with the remarks aligned. One that would pass `width` gets a line of its own.
    pub fn text_lines(&self, width: usize) -> Vec<String> {
        let mut text = Vec::new();
        for block in self.lines.chunk_by(|a, b| a.is_sentence() == b.is_sentence()) {
            let labels = block.iter().map(|line| line.label().len()).max().unwrap_or(0);
            let start = |line: &Line| {
                let (label, gap) = (line.label(), usize::from(labels > 0));
                format!("{label:>labels$}{:indent$}{}", "", line.formula.text(), indent = gap + 2 * line.depth)
            };
            let lengths = block.iter().map(|line| start(line).len());
            let column = lengths.filter(|&length| length <= WIDEST_FORMULA).max().unwrap_or(0);
            for line in block {
                let (start, remark) = (start(line), line.remark.text());
                match remark {
                    _ if line.is_sentence() => text.push(remark.into()),
                    "" => text.push(start),
                    _ if start.len().max(column) + 3 + remark.len() <= width => {
                        text.push(format!("{start:column$}   {remark}"))
                    }
                    _ => text.extend([start, format!("{:indent$}{remark}", "", indent = labels + 5 + 2 * line.depth)]),
                }
            }
        }
        text
    }
}
