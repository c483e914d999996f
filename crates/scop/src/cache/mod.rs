//! The misses of a fully associative LRU cache, and the reuse distances behind them.
//!
//! | Job | Where |
//! |---|---|
//! | Where the cells of an array lie | `layout` |
//! | Which line is touched at each time | `trace`, with `moments`, `evaluation` and `plain` |
//! | Reuse distances as formulas | `distance` |
//! | The misses that follow from those | `formulas`, with `threshold` and `bounds` |
//! | The misses of a run that skips what repeats | `simulation`, with `code`, `lru` and `period` |
//!
//! Both methods are exact, and each is quick where the other is slow. Formulas do not care for sizes or
//! triangles, but grow with tiles and with the number of references. The simulation does not care for those, but
//! skips only iterations that are alike. So they take turns, and the first answer counts.

mod bounds;
mod code;
mod distance;
mod evaluation;
mod formulas;
mod layout;
mod lru;
mod moments;
mod period;
mod plain;
mod simulation;
mod threshold;
mod trace;

use zpoly_sets::budget;
use zpoly_sets::count::{Piecewise, Quasi};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;

use crate::model::Scop;
use evaluation::Doubt;
use formulas::Formulas;
use trace::Trace;

/// So few instances are simulated before any formula would be ready.
const FEW_INSTANCES: i64 = 1 << 16;
/// The polls that the formulas get first, which are enough for a plain nest.
const HEAD_START: u64 = 100_000;

/// The sizes of a cache.
#[derive(Clone)]
pub struct Cache {
    line_bytes: Int,
    lines: Int,
}

/// How many accesses miss.
#[derive(Clone)]
pub struct Misses {
    /// Those that are the first to touch their line.
    pub cold: Int,
    /// Those whose line has been evicted.
    pub capacity: Int,
}

/// Every method gives the same misses, which lets tests hold each against a plain simulator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Quickest,
    Formulas,
    Simulation,
}

impl Cache {
    pub fn new(line_bytes: &Int, bytes: &Int) -> Result<Cache> {
        check_line(line_bytes)?;
        if !bytes.is_positive() || !bytes.is_multiple_of(line_bytes) {
            let message = format!("a cache of {bytes} bytes is not one or more whole lines of {line_bytes} bytes");
            return Err(Error::invalid(message).with_help("both sizes are in bytes, such as 64 and 32768"));
        }
        Ok(Cache { line_bytes: line_bytes.clone(), lines: bytes.div_floor(line_bytes) })
    }

    pub fn line_bytes(&self) -> &Int {
        &self.line_bytes
    }

    pub fn bytes(&self) -> Int {
        &self.lines * &self.line_bytes
    }
}

fn check_line(bytes: &Int) -> Result<()> {
    if bytes.is_positive() { Ok(()) } else { Err(Error::invalid(format!("a line cannot have {bytes} bytes"))) }
}

impl Scop {
    /// The misses of one run in the present order, which starts with an empty cache.
    pub fn misses(&self, cache: &Cache) -> Result<Misses> {
        self.misses_by(cache, Method::Quickest)
    }

    pub fn misses_by(&self, cache: &Cache, method: Method) -> Result<Misses> {
        let whole = [Vec::from_iter(0..self.statements.len())];
        Ok(self.misses_of_parts(&whole, cache, method)?.swap_remove(0))
    }

    /// The share of each part in the misses of one run. A part lists the positions of some statements, and
    /// ends before the next one starts. Together they have all statements that run.
    pub(crate) fn misses_of_parts(&self, parts: &[Vec<usize>], cache: &Cache, method: Method) -> Result<Vec<Misses>> {
        let trace = Trace::of(self, parts, &cache.line_bytes)?;
        let cold = trace.new_lines()?;
        let for_lines = |lines: &Int| capacity_misses(&trace, lines, &cold, method);
        let capacity = match &trace.doubt {
            _ if cache.lines >= cold.iter().cloned().sum::<Int>() && method == Method::Quickest => {
                vec![Int::ZERO; parts.len()]
            }
            Some(doubt) if cache.lines <= Int::from(doubt.margin) => return Err(doubt.error.clone()),
            // Data can move each distance by the margin. So the count stands if no distance is that near the size.
            Some(Doubt { can_reorder: true, margin, error }) => {
                let fewest = for_lines(&(&cache.lines + Int::from(*margin)))?;
                (fewest == for_lines(&(&cache.lines - Int::from(*margin)))?)
                    .then_some(fewest)
                    .ok_or_else(|| error.clone())?
            }
            _ => for_lines(&cache.lines)?,
        };
        Ok(cold.into_iter().zip(capacity).map(|(cold, capacity)| Misses { cold, capacity }).collect())
    }

    /// For each access of each instance, how many other lines were touched since its own line was.
    /// The first access to a line has no value.
    pub fn reuse_distances(&self, line_bytes: &Int) -> Result<Piecewise<Quasi>> {
        check_line(line_bytes)?;
        let trace = Trace::of(self, &[Vec::from_iter(0..self.statements.len())], line_bytes)?;
        match &trace.doubt {
            Some(doubt) => Err(doubt.error.clone()),
            None => distance::of_instances(&trace),
        }
    }
}

/// Those of each part, for a cache of so many `lines`.
fn capacity_misses(trace: &Trace, lines: &Int, cold: &[Int], method: Method) -> Result<Vec<Int>> {
    let mut formulas = Formulas::new(trace, lines);
    let head_start = match method {
        Method::Formulas => return formulas.finish(),
        Method::Quickest if trace.moments.instances > FEW_INSTANCES => HEAD_START,
        _ => 0,
    };
    if let Some(misses) = budget::attempt(head_start, || formulas.finish())? {
        return Ok(misses);
    }
    let mut rival = |polls| if method == Method::Quickest { formulas.advance(polls) } else { Ok(None) };
    match simulation::capacity_misses(trace, lines, cold, &mut rival)? {
        Some(misses) => Ok(misses),
        None => formulas.finish(),
    }
}
