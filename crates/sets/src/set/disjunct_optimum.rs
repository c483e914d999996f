//! The least point of one conjunct, for each input.
//!
//! Most problems need no integer programming, and are solved at once. One that does is first made smaller: it loses
//! its ceilings, and falls into independent *hard parts*. Two [methods](Method) can solve such a part.

use super::candidates::{Candidates, least_of};
use super::optimal_lines::LineSearch;
use super::{Conjunct, FunctionPiece};
use crate::budget::{self, Rival};
use crate::error::Result;
use crate::num::Row;
use crate::solve::{Context, Problem, hull_equalities};

/// The least work that goes into a shorter form.
const POLLS_TO_SHORTEN: u64 = 1200;
/// For an optimum with more floors than this, a shorter form is sought.
const FEW_FLOORS: usize = 3;

/// Gomory cuts can pile floors on floors where a [table of lines](super::optimal_lines) is short,
/// and such a table can be huge where a few cuts suffice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    Cuts,
    /// A part with existentials gets cuts all the same.
    Lines,
}

/// The polls that cuts get before lines join a race. Lines are few with one input, and multiply with each further
/// one. For a single output, cuts seldom pile up.
pub(super) fn head_start_of_cuts(inputs: usize, outputs: usize) -> u64 {
    if inputs > 1 || outputs == 1 { 50_000 } else { 100 }
}

/// A search that can be stopped at any poll, and keeps the parts and the lines that it has found.
#[derive(Default)]
pub(super) struct DisjunctSearch {
    /// Those that are not solved yet, the next one last.
    hard_parts: Vec<HardPart>,
    /// For the sum of the parts that are. There are none before the first.
    groups: Vec<Candidates>,
    ceilings: Vec<Row>,
}

impl DisjunctSearch {
    pub fn new(set: &Conjunct, outputs: usize) -> Result<DisjunctSearch> {
        let inputs = set.dims() - outputs;
        let solved = |groups| Ok(DisjunctSearch { groups, ..DisjunctSearch::default() });
        // The inverse of a memory layout can be read off its `floor` and `mod` terms, which integer programming would miss.
        if set.floors().iter().any(|floor| floor.numerator.uses_any(inputs..set.dims()))
            && let Some(FunctionPiece { domain, values }) = set.as_function(outputs)
        {
            return solved(vec![Vec::from_iter(domain.if_nonempty()?.map(|domain| FunctionPiece { domain, values }))]);
        }
        let Some(problem) = Problem::of(set, outputs)? else { return solved(Vec::new()) };
        if !problem.is_hard() {
            return solved(vec![problem.solve()?]);
        } else if inputs == 0 {
            return solved(problem.solve_in_slices(set)?);
        } else if set.is_empty()? {
            // Each step below relaxes the set, and may then find that it is unbounded.
            return solved(Vec::new());
        } else if let Some((relaxed, ceiling)) = without_ceiling(set, inputs) {
            let mut search = DisjunctSearch::new(&relaxed, outputs)?;
            search.ceilings.push(ceiling);
            return Ok(search);
        }
        let mut hard_parts = Vec::new();
        match set.independent_problems(outputs) {
            None => hard_parts.push(HardPart::new(set.clone(), problem)),
            Some(parts) => {
                for part in parts.into_iter().rev().filter_map(Conjunct::simplified) {
                    let Some(problem) = Problem::of(&part, outputs)? else { return solved(Vec::new()) };
                    hard_parts.push(HardPart::new(part, problem));
                }
            }
        }
        Ok(DisjunctSearch { hard_parts, ..DisjunctSearch::default() })
    }

    /// Candidates among which is the least point for each input, by the method that ends first.
    pub fn finish(&mut self) -> Result<Vec<Candidates>> {
        let Some(part) = self.hard_parts.iter().find(|part| part.lines.is_some()) else {
            return self.finish_by(Method::Cuts);
        };
        let by_lines = Rival {
            head_start: head_start_of_cuts(part.inputs(), part.problem.outputs()),
            work: &mut |search: &mut DisjunctSearch| search.finish_by(Method::Lines).map(Some),
        };
        budget::race(self, &|search| search.finish_by(Method::Cuts), vec![by_lines])
    }

    pub fn finish_by(&mut self, method: Method) -> Result<Vec<Candidates>> {
        while let Some(part) = self.hard_parts.last_mut() {
            let optimum = part.solve(method)?;
            self.groups = vec![if let [sums] = &self.groups[..] { sums_of(sums, &optimum)? } else { optimum }];
            self.hard_parts.pop();
        }
        while let Some(ceiling) = self.ceilings.last() {
            self.groups = vec![under(ceiling, least_of(&mut self.groups.clone())?)?];
            self.ceilings.pop();
        }
        Ok(std::mem::take(&mut self.groups))
    }
}

/// The set without a *ceiling*, and that ceiling: an upper bound on the first output, as `i < n`, in an input that no
/// other bound has. It only tells whether the least point is in the set, but would split the search into cases of `n`.
fn without_ceiling(set: &Conjunct, first: usize) -> Option<(Conjunct, Row)> {
    let all = set.flattened();
    let has_one_bound = |input: usize| all.rows().filter(|row| row.uses(input) && row.width() > first).count() == 1;
    let is_ceiling = |row: &Row| {
        row.last() == Some(first) && row.sign(first) < 0 && row.truncated(first).columns().any(has_one_bound)
    };
    let index =
        set.inequalities().iter().position(is_ceiling).filter(|_| set.existentials() == 0 && first < set.dims())?;
    let mut rest = set.system().clone();
    let ceiling = rest.inequalities.remove(index);
    Some((set.with_system(rest), ceiling))
}

/// The `pieces` where their first value meets the `ceiling`.
fn under(ceiling: &Row, pieces: Candidates) -> Result<Candidates> {
    let mut lower = Vec::new();
    for FunctionPiece { mut domain, values } in pieces {
        let mut room = ceiling.clone();
        let factor = room.take(domain.dims());
        domain.add_inequality(room + values[0].scaled(&factor));
        lower.extend(domain.if_nonempty()?.map(|domain| FunctionPiece { domain, values }));
    }
    Ok(lower)
}

/// The sum of two functions, where both are defined.
fn sums_of(first: &[FunctionPiece], second: &[FunctionPiece]) -> Result<Vec<FunctionPiece>> {
    let mut sums = Vec::new();
    for (a, b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
        // An intersection keeps the columns of its first operand.
        if let Some(both) = a.domain.intersect(&b.domain).if_nonempty()? {
            let mut sum = b.on(&both);
            sum.values.iter_mut().zip(&a.values).for_each(|(value, other)| *value = &*value + other);
            sums.push(sum);
        }
    }
    Ok(sums)
}

struct HardPart {
    set: Conjunct,
    problem: Problem,
    /// Unless the set has existentials.
    lines: Option<LineSearch>,
    /// The optimum, while a shorter form is sought.
    found: Option<Candidates>,
}

impl HardPart {
    fn new(set: Conjunct, problem: Problem) -> HardPart {
        let lines = (set.existentials() == 0).then(|| LineSearch::new(&set, problem.outputs()));
        HardPart { set, problem, lines, found: None }
    }

    fn inputs(&self) -> usize {
        self.set.dims() - self.problem.outputs()
    }

    fn solve(&mut self, method: Method) -> Result<Candidates> {
        let found = match (&self.found, &mut self.lines) {
            (Some(found), _) => found.clone(),
            (None, Some(lines)) if method == Method::Lines => lines.finish()?,
            (None, _) => least_of(&mut self.problem.solve_in_slices(&self.set)?)?,
        };
        if self.inputs() == 1 && self.lines.as_ref().is_some_and(LineSearch::is_finished)
            || found.iter().map(|piece| piece.domain.floors().len()).sum::<usize>() <= FEW_FLOORS
        {
            return Ok(found);
        }
        self.found = Some(found.clone());
        let found_length = length(&found);
        let other = budget::attempt(POLLS_TO_SHORTEN + 30 * found_length as u64, || self.solve_anew(&found))?;
        Ok(other.flatten().filter(|other| length(other) < found_length).unwrap_or(found))
    }

    /// Another form of the `optimum`, which may be shorter.
    fn solve_anew(&mut self, optimum: &[FunctionPiece]) -> Result<Option<Candidates>> {
        match (self.inputs(), &mut self.lines) {
            (1, Some(lines)) => lines.finish().map(Some),
            (_, Some(_)) => self.solve_within_hull(optimum),
            (_, None) => self.solve_without_existentials(),
        }
    }

    /// `None` unless all existentials can go. Neither spelling of a set always gives the shorter optimum.
    fn solve_without_existentials(&self) -> Result<Option<Candidates>> {
        let plain = self.set.clone().with_fewest_existentials()?.filter(|set| set.existentials() == 0);
        plain.map(|set| least_of(&mut DisjunctSearch::new(&set, self.problem.outputs())?.finish()?)).transpose()
    }

    /// `None` unless the equalities of the `optimum` make the problem easy. They hold at each least point, so adding them
    /// to the set changes none. Under a tiled schedule, cuts may spell out in many floors that a source is just `t - 1`.
    fn solve_within_hull(&self, optimum: &[FunctionPiece]) -> Result<Option<Candidates>> {
        let (mut graphs, mut slice) = (Vec::new(), self.set.clone());
        for graph in optimum.iter().filter_map(FunctionPiece::graph) {
            graphs.extend(Context::new(&graph)?);
        }
        let Some((_, equalities)) = hull_equalities(&mut graphs, slice.dims())? else { return Ok(None) };
        equalities.into_iter().for_each(|row| slice.add_equality(row));
        let Some(slice) = slice.simplified().filter(|slice| *slice != self.set) else { return Ok(None) };
        Problem::of(&slice, self.problem.outputs())?
            .filter(|problem| !problem.is_hard())
            .map(Problem::solve)
            .transpose()
    }
}

fn length(pieces: &[FunctionPiece]) -> usize {
    pieces.iter().filter_map(FunctionPiece::graph).map(|graph| graph.length()).sum()
}
