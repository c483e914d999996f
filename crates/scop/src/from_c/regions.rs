//! Which statements of a file make a SCoP.
//!
//! Each `#pragma scop` starts a region. A file without one has a single region: in the first function with
//! a loop that can be modelled, the largest run of statements that can.

use std::rc::Rc;

use zpoly_notation::ReadError;
use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::{Problem, Span};
use zpoly_sets::budget;
use zpoly_sets::sorting::Sorting;

use super::model::{Region, Unit, model};
use super::syntax::{Stmt, StmtKind, Tokens};
use crate::model::Scop;

pub fn scops(unit: &Unit) -> Read<Vec<Scop>> {
    let marked = marked_tokens(unit)?;
    if marked.is_empty() {
        return Ok(vec![detect(unit)?]);
    }
    marked.into_iter().map(|(tokens, pragma)| model(unit, &locate(unit, &tokens, pragma)?)).collect()
}

/// The tokens between each pair of pragmas, and the place of the first pragma.
fn marked_tokens(unit: &Unit) -> Read<Vec<(Tokens, Span)>> {
    let (mut marked, mut open) = (Vec::new(), None);
    let unclosed = |span| Problem::new(span, "this `#pragma scop` has no `#pragma endscop`").into();
    for directive in &unit.directives {
        let Some((text, token)) = &directive.pragma else { continue };
        match (&**text, open) {
            ("scop", None) => open = Some((*token, directive.span)),
            ("scop", Some((_, span))) => return Err(unclosed(span)),
            ("endscop", None) => {
                return Err(Problem::new(directive.span, "this `#pragma endscop` has no `#pragma scop`").into());
            }
            ("endscop", Some((start, span))) => {
                marked.push((start..*token, span));
                open = None;
            }
            _ => {}
        }
    }
    open.map_or(Ok(marked), |(_, span)| Err(unclosed(span)))
}

/// The functions of the main file with their bodies, in the order of the text.
fn functions(unit: &Unit) -> Vec<(&Rc<str>, &Stmt)> {
    let bodies = unit.program.functions.iter().filter_map(|(name, function)| Some((name, function.body.as_ref()?)));
    let mut bodies: Vec<_> = bodies.filter(|(_, body)| unit.program.place(&body.tokens).header.is_none()).collect();
    bodies.order_by_key(|(_, body)| body.tokens.start);
    bodies
}

/// The region whose statements have exactly these tokens.
fn locate<'a>(unit: &'a Unit, tokens: &Tokens, pragma: Span) -> Read<Region<'a>> {
    let refuse = |message: &str| Err(Problem::new(pragma, message).into());
    let surrounds = |statement: &Stmt| statement.tokens.start < tokens.start && tokens.end <= statement.tokens.end;
    if tokens.is_empty() {
        return refuse("this region has no statement");
    }
    let Some((function, body)) = functions(unit).into_iter().find(|(_, body)| surrounds(body)) else {
        let problem = Problem::new(pragma, "this region is in no function whose declaration zpoly can read");
        return Err(Problem { help: unit.program.missing_header_help(), ..problem }.into());
    };
    let (mut outer, mut is_repeated) = (body, false);
    loop {
        for statements in outer.parts() {
            let first =
                statements.iter().position(|it| [it.tokens.start, it.unlabelled().start].contains(&tokens.start));
            let last = statements.iter().position(|statement| statement.tokens.end == tokens.end);
            if let Some((first, last)) = first.zip(last) {
                return Ok(Region { function, body, statements: &statements[first..=last], is_repeated });
            }
        }
        match outer.parts().into_iter().flatten().find(|statement| surrounds(statement)) {
            Some(inner) => outer = inner,
            None => break,
        }
        is_repeated |= can_repeat(outer);
    }
    // A statement that does not parse may have swallowed one of the pragmas.
    let mut candidates = outer.parts().into_iter().flatten().chain([outer]);
    let overlaps = |it: &Stmt| it.tokens.start < tokens.end && tokens.start < it.tokens.end;
    match candidates.find(|statement| matches!(statement.kind, StmtKind::Unparsed) && overlaps(statement)) {
        Some(statement) => Err(unit.unparsed(statement)),
        None => refuse("this `#pragma scop` and its `#pragma endscop` are not in the same block"),
    }
}

fn can_repeat(statement: &Stmt) -> bool {
    matches!(statement.kind, StmtKind::For(_) | StmtKind::Refused(..))
}

/// The search for the largest run of statements in one function.
struct Search<'a> {
    unit: &'a Unit,
    function: &'a str,
    body: &'a Stmt,
    /// The largest so far, with its size.
    best: Option<(usize, Scop)>,
    /// Why the first loop that was tried is no SCoP.
    first_problem: Option<Problem>,
}

fn detect(unit: &Unit) -> Read<Scop> {
    let mut first_problem = None;
    for (function, body) in functions(unit) {
        let mut search = Search { unit, function, body, best: None, first_problem };
        search.inside(body, false)?;
        if let Some((_, scop)) = search.best {
            return Ok(scop);
        }
        first_problem = search.first_problem;
    }
    let help = "put `#pragma scop` and `#pragma endscop` around the statements to read";
    let no_loop = || Problem::new(Span::default(), "no function in this file has a `for` loop").with_help(help);
    Err(first_problem.unwrap_or_else(no_loop).into())
}

impl<'a> Search<'a> {
    fn inside(&mut self, outer: &'a Stmt, is_repeated: bool) -> Read<()> {
        for statements in outer.parts().into_iter().filter(|statements| statements.iter().any(may_hold_loop)) {
            let mut start = 0;
            for (position, statement) in statements.iter().enumerate() {
                if self.attempt(std::slice::from_ref(statement), is_repeated)?.is_none() {
                    self.split(&statements[start..position], is_repeated)?;
                    self.inside(statement, is_repeated || can_repeat(statement))?;
                    start = position + 1;
                }
            }
            self.split(&statements[start..], is_repeated)?;
        }
        Ok(())
    }

    /// Considers statements that each can be modelled. Together they may not be, as when one assigns to the
    /// bound of the next. So each loop is extended as far as it goes, first forwards and then backwards.
    fn split(&mut self, statements: &'a [Stmt], is_repeated: bool) -> Read<()> {
        let mut end = 0;
        while let Some(first) = (end..statements.len()).find(|&position| statements[position].loop_depth() > 0) {
            let mut can_model = |run: &'a [Stmt]| Ok(self.attempt(trimmed(run), is_repeated)?.is_some());
            let after = longest(statements.len() - first - 1, |more| can_model(&statements[first..=first + more]))?;
            end = first + after + 1;
            let before = longest(first, |more| can_model(&statements[first - more..end]))?;
            let run = trimmed(&statements[first - before..end]);
            let has_loop = |scop: &Scop| scop.source().is_some_and(|source| !source.loops.is_empty());
            let size = run.iter().map(size).sum();
            if self.best.as_ref().is_none_or(|(largest, _)| size > *largest)
                && let Some(scop) = self.attempt(run, is_repeated)?.filter(has_loop)
            {
                self.best = Some((size, scop));
            }
        }
        Ok(())
    }

    fn attempt(&mut self, statements: &'a [Stmt], is_repeated: bool) -> Read<Option<Scop>> {
        budget::check()?;
        match model(self.unit, &Region { function: self.function, body: self.body, statements, is_repeated }) {
            Ok(scop) => Ok(Some(scop)),
            Err(ReadError::Problem(problem)) => {
                if self.first_problem.is_none() && statements.iter().any(may_hold_loop) {
                    self.first_problem = Some(problem);
                }
                Ok(None)
            }
            Err(stopped) => Err(stopped),
        }
    }
}

/// The greatest number up to `most` that is `possible`, by bisection. 0 is possible, and `most` usually is.
fn longest(most: usize, mut possible: impl FnMut(usize) -> Read<bool>) -> Read<usize> {
    let (mut good, mut bad, mut next) = (0, most + 1, most);
    while next > good {
        if possible(next)? {
            good = next;
        } else {
            bad = next;
        }
        next = (good + bad) / 2;
    }
    Ok(good)
}

fn may_hold_loop(statement: &Stmt) -> bool {
    let is_unparsed = matches!(statement.kind, StmtKind::Unparsed);
    let is_loop = matches!(statement.kind, StmtKind::For(_) | StmtKind::Refused(_, Some(_)));
    is_unparsed || is_loop || statement.parts().into_iter().flatten().any(may_hold_loop)
}

/// How many loops and assignments it has.
fn size(statement: &Stmt) -> usize {
    let own = usize::from(matches!(statement.kind, StmtKind::For(_) | StmtKind::Expression(_)));
    own + statement.parts().into_iter().flatten().map(size).sum::<usize>()
}

/// Without the declarations at either end. Those before the loops give them their parameters.
fn trimmed(statements: &[Stmt]) -> &[Stmt] {
    let matters = |statement: &Stmt| !matches!(statement.kind, StmtKind::Declaration(_));
    let ends = statements.iter().position(matters).zip(statements.iter().rposition(matters));
    ends.map_or(&[], |(first, last)| &statements[first..=last])
}
