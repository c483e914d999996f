//! The regions of a function that has no pragmas.
//!
//! Each outermost loop that can be modelled is in a region. Loops that follow each other share one, with the
//! statements between them, so that they can be fused. Any other loop is listed with its cause, and searched.

use zpoly_notation::ReadError;
use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::Problem;
use zpoly_sets::budget;

use super::Reading;
use super::model::{Region, Surroundings, Unit, model};
use super::syntax::{Stmt, StmtKind};
use crate::model::{Scop, name_of};
use crate::source::SIDE_EFFECTS;

/// A region has at most so many statements of its block, since the time for its dependences grows with their square.
const LONGEST_RUN: usize = 32;

/// A loop that cannot be modelled.
pub struct Skipped {
    pub function: Option<String>,
    pub line: usize,
    pub cause: Problem,
    /// The line of that cause.
    pub cause_line: usize,
}

struct Search<'a> {
    unit: &'a Unit,
    surroundings: &'a Surroundings<'a>,
    /// The statements around the present block.
    enclosing: Vec<&'a Stmt>,
    reading: &'a mut Reading,
}

pub fn add_nests(unit: &Unit, surroundings: &Surroundings, reading: &mut Reading) -> Read<()> {
    Search { unit, surroundings, enclosing: Vec::new(), reading }.inside(surroundings.body)
}

/// Lists the functions with loops that the grammar rejects as a whole.
pub fn add_unparsed(unit: &Unit, reading: &mut Reading) {
    let program = &unit.program;
    for tokens in &program.unparsed {
        let is_own_loop =
            |&token: &usize| program.tokens[token].is("for") && program.tokens[token].place.header.is_none();
        let Some(token) = tokens.clone().find(is_own_loop) else { continue };
        let problem =
            program.problem(&(tokens.start..tokens.start + 1), "zpoly cannot read the declaration of this function");
        let cause = Problem { help: program.missing_header_help(), ..problem };
        reading.skipped.push(Skipped {
            function: None,
            line: unit.line(token),
            cause,
            cause_line: unit.line(tokens.start),
        });
    }
}

/// The SCoP of a region, or why it has none.
pub fn attempt(unit: &Unit, region: Region) -> Read<Result<Scop, Problem>> {
    budget::check()?;
    match model(unit, region) {
        Err(ReadError::Problem(problem)) => Ok(Err(problem)),
        outcome => outcome.map(Ok),
    }
}

fn has_loops(scop: &Scop) -> bool {
    scop.source().is_some_and(|source| !source.loops.is_empty())
}

/// Whether its statements can join others in a region at no cost to those.
fn is_sociable(scop: &Scop) -> bool {
    let has_effects = scop.accessed_arrays().into_iter().any(|array| name_of(array) == SIDE_EFFECTS);
    !has_effects && scop.source().is_some_and(|source| source.obstacle.is_none())
}

impl<'a> Search<'a> {
    fn inside(&mut self, outer: &'a Stmt) -> Read<()> {
        self.enclosing.push(outer);
        for statements in outer.parts() {
            if statements.iter().any(|statement| self.may_hold_loop(statement)) {
                self.block(statements)?;
            }
        }
        self.enclosing.pop();
        Ok(())
    }

    fn may_hold_loop(&self, statement: &Stmt) -> bool {
        self.unit.program.tokens[statement.tokens.clone()].iter().any(|token| token.is_any(&["for", "while"]))
    }

    fn block(&mut self, statements: &'a [Stmt]) -> Read<()> {
        // Since the last statement that is in no region with others: the SCoP of each that has loops.
        let mut nests: Vec<Option<Scop>> = Vec::new();
        for (position, statement) in statements.iter().enumerate() {
            let alone = self.attempt(std::slice::from_ref(statement))?;
            let is_whole = |scop: &Scop| has_loops(scop) || statement.loop_depth() == 0;
            if alone.as_ref().is_ok_and(|scop| is_whole(scop) && is_sociable(scop)) {
                nests.push(alone.ok().filter(has_loops));
                continue;
            }
            self.group(&statements[position - nests.len()..position], std::mem::take(&mut nests))?;
            match alone {
                Ok(scop) if has_loops(&scop) => self.reading.scops.push(scop),
                outcome => {
                    outcome.err().into_iter().for_each(|cause| self.skip(statement, cause));
                    self.inside(statement)?;
                }
            }
        }
        self.group(&statements[statements.len() - nests.len()..], nests)
    }

    /// Makes regions of statements that each can be modelled. Together they may not be, as when one assigns to the
    /// bound of the next. So each nest is extended as far as it goes, first forwards and then backwards.
    fn group(&mut self, statements: &'a [Stmt], mut nests: Vec<Option<Scop>>) -> Read<()> {
        let mut free = 0;
        while let Some((first, mut best)) = (free..nests.len()).find_map(|at| Some((at, nests[at].take()?))) {
            let mut length = 1;
            let mut can_join = |run: &'a [Stmt]| {
                let run = trimmed(run);
                if run.len() > length {
                    let Some(scop) = self.attempt(run)?.ok().filter(is_sociable) else { return Ok(false) };
                    (best, length) = (scop, run.len());
                }
                Ok(true)
            };
            let most = LONGEST_RUN.min(statements.len() - first) - 1;
            let end = first + 1 + longest(most, |more| can_join(&statements[first..=first + more]))?;
            longest((first - free).min(LONGEST_RUN), |more| can_join(&statements[first - more..end]))?;
            self.reading.scops.push(best);
            free = end;
        }
        Ok(())
    }

    /// A loop is not listed for the same cause as the one around it.
    fn skip(&mut self, statement: &Stmt, cause: Problem) {
        let is_loop =
            statement.is_loop() || matches!(statement.kind, StmtKind::Unparsed) && self.may_hold_loop(statement);
        if is_loop && self.reading.skipped.last().is_none_or(|last| last.cause != cause) {
            let (line, cause_line) = (self.unit.line(statement.tokens.start), self.unit.line_at(cause.span.start));
            self.reading.skipped.push(Skipped {
                function: self.surroundings.name.map(String::from),
                line,
                cause,
                cause_line,
            });
        }
    }

    fn attempt(&self, statements: &'a [Stmt]) -> Read<Result<Scop, Problem>> {
        attempt(
            self.unit,
            Region { surroundings: self.surroundings, enclosing: &self.enclosing, statements, mark: None },
        )
    }
}

/// The greatest number up to `most` that is `possible`, by bisection. 0 is possible, and `most` usually is.
pub fn longest(most: usize, mut possible: impl FnMut(usize) -> Read<bool>) -> Read<usize> {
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

/// Without the declarations and the empty statements at either end. Those before the loops give them their parameters.
fn trimmed(statements: &[Stmt]) -> &[Stmt] {
    let matters = |statement: &Stmt| match &statement.kind {
        StmtKind::Block(inner) => !inner.is_empty(),
        kind => !matches!(kind, StmtKind::Declaration(_)),
    };
    let ends = statements.iter().position(matters).zip(statements.iter().rposition(matters));
    ends.map_or(&[], |(first, last)| &statements[first..=last])
}
