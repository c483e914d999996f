//! Which statements of a file make a SCoP.
//!
//! Each `#pragma scop` starts a region. A file without one gets all its [nests](super::nests).

use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::{Problem, Span};
use zpoly_sets::sorting::Sorting;

use super::Reading;
use super::model::{Region, Surroundings, Unit, model};
use super::nests::{add_nests, add_unparsed, attempt, longest};
use super::syntax::{Stmt, StmtKind};
use super::token::Tokens;
use crate::model::Scop;

/// A function of the main file with the first token of its definition, or the statements outside all functions.
type Holder<'a> = (Option<&'a str>, usize, &'a Stmt);

fn holders(unit: &Unit) -> Vec<Holder<'_>> {
    let own = unit.definitions.iter().filter(|(_, tokens)| unit.program.tokens[tokens.end - 1].place.header.is_none());
    let functions = own
        .filter_map(|(name, tokens)| Some((Some(&**name), tokens.start, unit.program.functions[name].body.as_ref()?)));
    functions.chain(unit.program.bare.iter().map(|body| (None, body.tokens.start, body))).collect()
}

/// Whether the statements of `holder` may be `tokens`.
fn holds((name, _, body): &Holder, tokens: &Tokens) -> bool {
    body.tokens.start + usize::from(name.is_some()) <= tokens.start && tokens.end <= body.tokens.end
}

pub fn all(unit: &Unit) -> Read<Reading> {
    let (holders, wanted, mut marked) = (holders(unit), &unit.file.options.functions, marked_tokens(unit)?);
    if let Some(name) = wanted.iter().find(|name| !holders.iter().any(|it| it.0 == Some(name))) {
        let problem =
            Problem::new(Span::default(), format!("this file defines no function `{name}` that zpoly can read"));
        return Err(Problem { help: unit.program.missing_header_help(), ..problem }.into());
    }
    let mut reading = Reading { is_marked: !marked.is_empty(), ..Reading::default() };
    for holder @ &(name, start, body) in &holders {
        let first = marked.partition_point(|(tokens, _)| tokens.start < body.tokens.start);
        let count = marked[first..].iter().take_while(|(tokens, _)| holds(holder, tokens)).count();
        let own: Vec<_> = marked.drain(first..first + count).collect();
        let is_named = wanted.iter().any(|it| Some(&**it) == name);
        if !is_named && (!wanted.is_empty() || reading.is_marked && own.is_empty()) {
            continue;
        }
        let surroundings = Surroundings::new(unit, name, start, body)?;
        if own.is_empty() {
            add_nests(unit, &surroundings, &mut reading)?;
        }
        for (tokens, pragma) in own {
            reading.scops.push(marked_region(unit, &surroundings, &tokens, pragma)?);
        }
    }
    if let Some((_, pragma)) = marked.first().filter(|_| wanted.is_empty()) {
        let problem = Problem::new(*pragma, "this region is in no function whose declaration zpoly can read");
        return Err(Problem { help: unit.program.missing_header_help(), ..problem }.into());
    }
    if wanted.is_empty() && !reading.is_marked {
        add_unparsed(unit, &mut reading);
    }
    reading.scops.order_by_key(|scop| scop.source().map(|source| source.range.start));
    reading.skipped.order_by_key(|skipped| skipped.line);
    if reading.scops.is_empty() {
        let help = "put `#pragma scop` and `#pragma endscop` around the statements to read";
        let place = if wanted.is_empty() { "in this file" } else { "of these names" };
        let no_loop = Problem::new(Span::default(), format!("no function {place} has a `for` loop")).with_help(help);
        return Err(reading.skipped.into_iter().next().map_or(no_loop, |first| first.cause).into());
    }
    Ok(reading)
}

/// The tokens between each pair of pragmas, and the place of the first pragma.
fn marked_tokens(unit: &Unit) -> Read<Vec<(Tokens, Span)>> {
    let (mut marked, mut open) = (Vec::new(), None);
    let unclosed = |span| Problem::new(span, "this `#pragma scop` has no `#pragma endscop`").into();
    for pragma in unit.pragmas.iter().filter(|it| it.is_marker() && !it.is_skipped && it.place.header.is_none()) {
        match (&*pragma.text, open.take()) {
            ("scop", None) => open = Some((pragma.token, pragma.place.span)),
            ("scop", Some((_, span))) => return Err(unclosed(span)),
            (_, None) => return Err(pragma.place.error("this `#pragma endscop` has no `#pragma scop`")),
            (_, Some((start, span))) if start == pragma.token => {
                return Err(Problem::new(span, "this region has no statement").into());
            }
            (_, Some((start, span))) => marked.push((start..pragma.token, span)),
        }
    }
    open.map_or(Ok(marked), |(_, span)| Err(unclosed(span)))
}

/// The statements around the one that starts at `token`, and that one with the rest of its block.
fn descend(body: &Stmt, token: usize) -> (Vec<&Stmt>, &[Stmt]) {
    let mut enclosing = vec![body];
    loop {
        let lists = enclosing[enclosing.len() - 1].parts().into_iter();
        let mut rests = lists.map(|list| &list[list.partition_point(|statement| statement.tokens.end <= token)..]);
        match rests.find(|rest| rest.first().is_some_and(|first| first.tokens.start <= token)) {
            Some(rest) if rest[0].unlabelled().start < token => enclosing.push(&rest[0]),
            rest => return (enclosing, rest.unwrap_or_default()),
        }
    }
}

/// The SCoP of the statements that have exactly these tokens.
fn marked_region(unit: &Unit, surroundings: &Surroundings, tokens: &Tokens, pragma: Span) -> Read<Scop> {
    let (enclosing, rest) = descend(surroundings.body, tokens.start);
    let count = rest.partition_point(|statement| statement.tokens.start < tokens.end);
    let statements = &rest[..count];
    if statements.last().is_some_and(|last| last.tokens.end == tokens.end) {
        return model(unit, Region { surroundings, enclosing: &enclosing, statements, mark: Some(tokens.start) });
    }
    // A statement that does not parse may have swallowed one of the pragmas.
    match statements.iter().chain(enclosing.last().copied()).find(|it| matches!(it.kind, StmtKind::Unparsed)) {
        Some(statement) => Err(unit.unparsed(statement)),
        None => {
            Err(Problem::new(pragma, "this `#pragma scop` and its `#pragma endscop` are not in the same block").into())
        }
    }
}

/// See [`read_at`](super::read_at).
pub fn at(unit: &Unit, start: usize, count: usize) -> Read<Scop> {
    let missing = || Problem::new(Span::default(), "the file has no region with these statements");
    let token = unit.program.tokens.iter().position(|it| it.place.header.is_none() && it.place.span.start >= start);
    let token = token.ok_or_else(missing)?;
    let (name, first, body) =
        holders(unit).into_iter().find(|it| holds(it, &(token..token + 1))).ok_or_else(missing)?;
    let surroundings = &Surroundings::new(unit, name, first, body)?;
    if let Some((tokens, pragma)) =
        marked_tokens(unit)?.into_iter().find(|(tokens, _)| (token..=token + 2).contains(&tokens.start))
    {
        return marked_region(unit, surroundings, &tokens, pragma);
    }
    let (enclosing, rest) = descend(body, token);
    let of_length = |length: usize| {
        let region = Region { surroundings, enclosing: &enclosing, statements: &rest[..length], mark: None };
        attempt(unit, region).map(Result::ok)
    };
    let is_too_short = |length| Ok(of_length(length)?.is_some_and(|scop| scop.statements.len() < count));
    let length = longest(rest.len().checked_sub(1).ok_or_else(missing)?, is_too_short)? + 1;
    Ok(of_length(length)?.filter(|scop| scop.statements.len() == count).ok_or_else(missing)?)
}
