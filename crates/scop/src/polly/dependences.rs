//! Reads what `opt -polly-print-dependences` prints, also where a FileCheck test expects it.
//!
//! A map is known by its position in the result, and an absent one must not pass for "no dependences". So whatever is
//! missing, cut short or left uncomputed is an error.

use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::{Problem, Span};
use zpoly_notation::{LiteralValue, ReadError};
use zpoly_sets::budget;
use zpoly_sets::set::Union;

use super::filecheck::{Line, Listing, has_pattern, listings};
use super::formulas::{Formulas, in_file};

/// In the order in which Polly prints them for each region. Each is followed by ` dependences:` and a map.
const KINDS: [&str; 5] = ["RAW", "WAR", "WAW", "Reduction", "Transitive closure of reduction"];

/// The maps of each region, in the order of [`KINDS`]; `None` if the text has none. A fragment may lack the last
/// kinds, or have just one.
pub fn read(text: &str) -> Option<Read<Vec<Vec<Union>>>> {
    let listings = is_recognised(text).then(|| listings(text))?;
    let formulas = Formulas::of(text);
    Some(listings.iter().map(|listing| regions(listing, &formulas)).collect::<Read<Vec<_>>>().map(|all| all.concat()))
}

/// A file that also has the statements of a SCoP is a dump of that.
pub fn is_recognised(text: &str) -> bool {
    text.contains(" dependences:") && {
        let listings = listings(text);
        let mut lines = listings.iter().flat_map(|listing| &listing.lines);
        lines.clone().any(|line| heading(&line.text).is_some())
            && !lines.any(|line| super::dump::is_of_statement(&line.text))
    }
}

/// The kind that `line` introduces, and the rest of the line.
fn heading(line: &str) -> Option<(usize, &str)> {
    let (words, rest) = line.split_once(" dependences:")?;
    Some((KINDS.iter().position(|kind| *kind == words)?, rest.trim_start()))
}

fn regions(listing: &Listing, formulas: &Formulas) -> Read<Vec<Vec<Union>>> {
    let lines = &listing.lines;
    let headings: Vec<_> = (0..lines.len()).filter_map(|index| Some((index, heading(&lines[index].text)?))).collect();
    let mut regions: Vec<Vec<Union>> = Vec::new();
    for &(index, (kind, rest)) in &headings {
        budget::check()?;
        let is_alone = headings.len() == 1;
        if kind == 0 || is_alone {
            regions.push(Vec::new());
        }
        let Some(maps) = regions.last_mut().filter(|maps| maps.len() == kind || is_alone) else {
            let cause = format!("the {} dependences should stand just before these", KINDS[kind - 1]);
            return Err(refusal(&lines[index], cause, "use all that Polly prints for a region"));
        };
        let place = index + usize::from(rest.is_empty() && index + 1 < lines.len());
        maps.push(map(&lines[place], if place > index { &lines[place].text } else { rest }, KINDS[kind], formulas)?);
        if let Some(next) = lines.get(place + 1).filter(|next| next.text.starts_with(['[', '{'])) {
            return Err(refusal(
                next,
                "nothing says which dependences this map has".into(),
                "use all that Polly prints",
            ));
        }
    }
    Ok(regions)
}

/// The map in `text`, which ends `line`.
fn map(line: &Line, text: &str, kind: &str, formulas: &Formulas) -> Read<Union> {
    if matches!(text, "n/a" | "null") {
        let help = "it gave up on this region; `-polly-dependences-computeout=0` lifts its limit";
        return Err(refusal(line, format!("Polly has not computed the {kind} dependences"), help));
    }
    if !text.starts_with(['[', '{']) || !text.trim_end_matches([';', ' ']).ends_with('}') || text.contains("{{") {
        let cause = if has_pattern(text) { "hold a pattern of FileCheck" } else { "are missing or cut short" };
        return Err(refusal(line, format!("the {kind} dependences {cause}"), "use the whole map, as Polly prints it"));
    }
    let offset = line.offset + line.text.len() - text.len();
    match formulas.literal(text).map_err(|error| in_file(error, offset, &format!("the {kind} dependences")))? {
        (_, LiteralValue::Empty(map) | LiteralValue::Map(map)) => Ok(map),
        _ => Err(refusal(line, format!("the {kind} dependences are no map"), "write one as `{ S[i] -> S[i + 1] }`")),
    }
}

fn refusal(line: &Line, cause: String, help: &str) -> ReadError {
    Problem::new(Span::new(line.offset, line.offset), cause).with_help(help).into()
}
