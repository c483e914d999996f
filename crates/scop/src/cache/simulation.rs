//! Runs the accesses through a cache, and skips the iterations that only repeat earlier ones.
//!
//! Say some iterations of a loop have used every slot of the cache. What it holds then follows from them alone. If
//! the loop has a [period](super::period), its misses are periodic from there on: one period is run, and
//! counts for many. The cache is not moved along to the end of the jump. As many iterations as filled it before
//! are run again just before that end, which leaves it as the whole run would.
//!
//! C. Morelli, J. Reineke, "Warping cache simulation of polyhedral programs", PLDI 2022.

use std::ops::Range;

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;

use super::code::{self, Loop, Step};
use super::lru::{Line, Lru};
use super::period;
use super::trace::Trace;

/// A larger cache is left to the formulas. This one takes about 200 MB to simulate.
const MOST_LINES: usize = 1 << 22;
/// So many steps take about as long as a poll of the formulas.
const STEPS_PER_POLL: u64 = 512;
/// The polls after which the rival gets as many.
const TURN: u64 = 1 << 13;
/// A stream runs for so many iterations between two looks at the budget.
const LONGEST_BURST: i64 = 1 << 12;

/// Another method. It is granted so many polls, and may have the result.
pub type Rival<'a> = &'a mut dyn FnMut(u64) -> Result<Option<Vec<Int>>>;

/// Those of each part, which has so many `cold` ones. `None` if the numbers are too large for a simulation.
pub fn capacity_misses(trace: &Trace, lines: &Int, cold: &[Int], rival: Rival) -> Result<Option<Vec<Int>>> {
    let Some(lines) = lines.to_usize().filter(|&lines| lines <= MOST_LINES) else { return Ok(None) };
    let mut simulation = Simulation {
        cache: Lru::new(lines as u32),
        iterators: Vec::new(),
        skipped_misses: Int::ZERO,
        streams: Vec::new(),
        steps: 0,
        polls: 0,
        rival,
    };
    let mut misses = Vec::new();
    for (part, cold) in cold.iter().enumerate() {
        let Some(code) = code::of_part(trace, part)? else { return Ok(None) };
        let before = simulation.misses();
        match simulation.run(&code) {
            Ok(()) => misses.push(simulation.misses() - before - cold),
            Err(Halt::Overtaken(misses)) => return Ok(Some(misses)),
            Err(Halt::Failed(error)) => return Err(*error),
        }
    }
    Ok(Some(misses))
}

enum Halt {
    /// The rival has the result.
    Overtaken(Vec<Int>),
    Failed(Box<Error>),
}

struct Simulation<'a> {
    cache: Lru,
    iterators: Vec<i64>,
    /// What the jumps add to the misses of the cache.
    skipped_misses: Int,
    /// Kept for its memory.
    streams: Vec<Stream>,
    /// The work since the last poll.
    steps: u64,
    polls: u64,
    rival: Rival<'a>,
}

/// An access in an innermost loop.
struct Stream {
    line: Line,
    /// The cell within the line, and the number of those.
    cell: i64,
    cells: i64,
    /// What an iteration adds to the line and to the cell.
    stride: (i64, i64),
    slot: u32,
}

/// One run of a loop. Its iterations are counted from 0.
struct Run<'a> {
    nest: &'a Loop,
    first: i64,
    count: i64,
}

impl Run<'_> {
    fn value(&self, iteration: i64) -> i64 {
        self.first + iteration * self.nest.step
    }
}

impl Simulation<'_> {
    fn misses(&self) -> Int {
        &self.skipped_misses + Int::from(self.cache.misses)
    }

    fn run(&mut self, code: &[Step]) -> Result<(), Halt> {
        for step in code {
            match step {
                Step::Loop(nest) => self.run_loop(nest)?,
                Step::If { test, then, otherwise } => {
                    self.run(if test.at(&self.iterators) { then } else { otherwise })?
                }
                Step::Access(access) => {
                    let number = access.offset.at(&self.iterators).div_euclid(access.cells_per_line);
                    self.cache.touch(Line { array: access.array, number }, 0);
                }
            }
        }
        // Such a step takes longer than one of a stream.
        self.spend(4 * code.len() as u64)
    }

    fn run_loop(&mut self, nest: &Loop) -> Result<(), Halt> {
        if self.iterators.len() <= nest.iterator {
            self.iterators.resize(nest.iterator + 1, 0);
        }
        let first = nest.first.at(&self.iterators);
        let run = Run { nest, first, count: (nest.limit.at(&self.iterators) - first).div_euclid(nest.step) + 1 };
        // The pause keeps a loop that has no period from being surveyed again and again.
        let (mut next, mut pause) = (0, 0);
        while next < run.count {
            let filling = next..self.fill(&run, next)?;
            (next, pause) = match self.jump(&run, &filling)? {
                Some(end) => (end, 0),
                None => {
                    let end = run.count.min(filling.end + pause);
                    self.iterate(&run, filling.end..end)?;
                    (end, 2 * pause + 1)
                }
            };
        }
        Ok(())
    }

    /// Runs the iterations from `start` until they alone decide what the cache holds, and gives the next one.
    /// One is enough if all do the same.
    fn fill(&mut self, run: &Run, start: i64) -> Result<i64, Halt> {
        let (nest, clock, mut next) = (run.nest, self.cache.clock, start);
        let fewest =
            if nest.is_stream && !nest.is_repetition { self.cache.lines() / nest.body.len().max(1) } else { 1 };
        while next < run.count && (next == start || !(nest.is_repetition || self.cache.is_renewed_since(clock))) {
            let end = run.count.min(next + ((next - start) / 4).max(fewest as i64).max(1));
            self.iterate(run, next..end)?;
            next = end;
        }
        Ok(next)
    }

    /// Goes on after the iterations that have filled the cache by a jump, if one saves time, and gives the next iteration.
    fn jump(&mut self, run: &Run, filling: &Range<i64>) -> Result<Option<i64>, Halt> {
        let (next, refill) = (filling.end, filling.end - filling.start);
        let regular = self.regular_stretch(run, filling).filter(|(period, end)| end - next > period + refill);
        let Some((period, end)) = regular else { return Ok(None) };
        let (before, periods, rest) = (self.misses(), (end - next) / period, (end - next) % period);
        self.iterate(run, next..next + rest)?;
        let with_rest = self.misses();
        self.iterate(run, next + rest..next + period)?;
        let total = (self.misses() - before) * periods + with_rest;
        let clock = self.cache.clock;
        self.iterate(run, end - refill..end)?;
        // Only iterations that are whole periods after the filling are sure to fill the cache too.
        if rest > 0 && !self.cache.is_renewed_since(clock) {
            self.iterate(run, end - rest - refill..end)?;
        }
        self.skipped_misses = total - Int::from(self.cache.misses);
        Ok(Some(end))
    }

    /// A period that holds from the start of `filling` on, and the first iteration for which it may not.
    /// `None` unless it holds for long enough to refill the cache.
    fn regular_stretch(&mut self, run: &Run, filling: &Range<i64>) -> Option<(i64, i64)> {
        let mut until = |end: i64| {
            self.steps += 2 * STEPS_PER_POLL;
            period::of(run.nest, run.value(filling.start)..=run.value(end - 1), &self.iterators)
        };
        let refill = filling.end - filling.start;
        let (mut good, mut bad) = (filling.end + refill + 2, run.count + 1);
        let mut period = if good < bad { until(good)? } else { return None };
        // Mostly the period holds to the end, so that is tried first.
        let mut end = run.count;
        while good < end {
            match until(end) {
                Some(found) => (good, period) = (end, found),
                None => bad = end,
            }
            end = good.midpoint(bad);
        }
        Some((period, good))
    }

    fn iterate(&mut self, run: &Run, iterations: Range<i64>) -> Result<(), Halt> {
        let mut next = iterations.start;
        while next < iterations.end {
            self.iterators[run.nest.iterator] = run.value(next);
            if run.nest.is_stream {
                let burst = LONGEST_BURST.min(iterations.end - next);
                self.stream(run.nest, burst)?;
                next += burst;
            } else {
                self.run(&run.nest.body)?;
                next += 1;
            }
        }
        Ok(())
    }

    /// Runs so many iterations of a loop that is a stream, from the present one on.
    fn stream(&mut self, nest: &Loop, iterations: i64) -> Result<(), Halt> {
        self.streams.clear();
        for step in &nest.body {
            let Step::Access(access) = step else { continue };
            let (offset, cells) = (access.offset.at(&self.iterators), access.cells_per_line);
            let own = access.offset.iterators.iter().filter(|(_, iterator)| *iterator == nest.iterator);
            let stride: i64 = own.map(|(factor, _)| factor * nest.step).sum();
            self.streams.push(Stream {
                line: Line { array: access.array, number: offset.div_euclid(cells) },
                cell: offset.rem_euclid(cells),
                cells,
                stride: (stride.div_euclid(cells), stride.rem_euclid(cells)),
                slot: 0,
            });
        }
        for _ in 0..iterations {
            for stream in &mut self.streams {
                stream.slot = self.cache.touch(stream.line, stream.slot);
                let cell = stream.cell + stream.stride.1;
                let carry = i64::from(cell >= stream.cells);
                stream.cell = cell - carry * stream.cells;
                stream.line.number += stream.stride.0 + carry;
            }
        }
        self.spend((iterations as u64 + 4) * self.streams.len() as u64)
    }

    /// Polls for so many steps of work, and gives the rival its turns.
    fn spend(&mut self, steps: u64) -> Result<(), Halt> {
        let failed = |error| Halt::Failed(Box::new(error));
        self.steps += steps + 1;
        while self.steps >= STEPS_PER_POLL {
            budget::check().map_err(failed)?;
            self.steps -= STEPS_PER_POLL;
            self.polls += 1;
            if self.polls.is_multiple_of(TURN)
                && let Some(misses) = (self.rival)(TURN).map_err(failed)?
            {
                return Err(Halt::Overtaken(misses));
            }
        }
        Ok(())
    }
}
