//! Random assignments, `where` and `forall`, and their verdicts against a simulation of the loops.

use std::cell::Cell as Counter;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use fastrand::Rng;
use zpoly_sets::testing::for_each_seed;

use super::arrays::{Array, Cell, Code, DECLARATIONS, Generator, Integer, Values, number, pick, positions, variable};
use super::{holds, judge};
use crate::sections::{LoopName, Verdict};

/// The values of `n` and `m` that are tried.
pub const SAMPLES: [(i64, i64); 9] = [(0, 2), (1, 1), (2, -1), (2, 3), (3, 3), (3, 1), (4, 2), (5, 0), (5, 5)];

pub struct Statement {
    /// The first value, the limit and the step of `i`, and of `j`.
    pub indices: Vec<(Integer, Integer, i64)>,
    /// The mask of the `forall`.
    pub condition: Option<Code<bool>>,
    /// The low bit of this is the mask of a `where`. A second assignment is then in its `elsewhere`.
    pub mask: Option<Array>,
    pub assignments: Vec<(Array, Array)>,

    pub is_blunt: bool,
}

/// The number of a step in Fortran's order, whether it writes, and the cell.
type Event = (usize, bool, Cell);

impl Statement {
    pub fn random(rng: &mut Rng) -> Statement {
        let count = pick(rng, &[0, 0, 0, 1, 1, 2]);
        let index = |_| {
            let (low, high, step) =
                (number(rng.i64(1..=2)), pick(rng, &[variable(0), variable(0), number(3)]), rng.i64(1..=2));
            pick(rng, &[(low.clone(), high.clone(), 1), (low.clone(), high.clone(), step), (high, low, -step)])
        };
        let indices: Vec<_> = (0..count).map(index).collect();
        let conditions = [
            Code::new("i /= m", |it| it[2] != it[1]),
            Code::new(".not. mod(i,2) == 0 .or. i > 3", |it| it[2] % 2 != 0 || it[2] > 3),
            Code::new("i.le.2 .neqv. n < 4", |it| (it[2] <= 2) != (it[0] < 4)),
            Code::new("i < j", |it| it[2] < it[3]),
            Code::new("i >= j .and. j /= 2", |it| it[2] >= it[3] && it[3] != 2),
        ];
        let condition = (count > 0 && rng.bool()).then(|| pick(rng, &conditions[..1 + 2 * count]));
        let rank = [rng.usize(1..=2), rng.usize(..2), 0][count];
        let (has_mask, has_two) = (rank > 0 && rng.u8(..3) == 0, rng.u8(..3) == 0);
        let mut generator = Generator { rng, indices: count, is_blunt: false };
        let shape: Vec<_> = (0..rank).map(|_| generator.size()).collect();
        let mask = has_mask.then(|| generator.array(&shape, 1));
        let assignment = |_| {
            // Most left sides that leave out an index assign an element twice.
            let names_all =
                |left: &Array| ["i", "j"][..count].iter().all(|index| left.text.replace("shift", "").contains(index));
            let left = std::iter::repeat_with(|| generator.section("a", &shape)).find(names_all).unwrap();
            let depth = generator.rng.usize(1..=2);
            (left, generator.array(&shape, depth))
        };
        let assignments = (0..1 + usize::from(has_two && (has_mask || count > 0))).map(assignment).collect();
        Statement { indices, condition, mask, assignments, is_blunt: generator.is_blunt }
    }

    /// The right side, which gives every element a new value.
    pub fn stirred(right: &Array) -> String {
        format!("modulo(7*{} + 1, 251)", right.text)
    }

    pub fn lines(&self) -> Vec<String> {
        let assignment = |(left, right): &(Array, Array)| format!("{} = {}", left.text, Statement::stirred(right));
        let mut lines: Vec<_> = self.assignments.iter().map(assignment).collect();
        let enclose = |lines: &mut Vec<String>, word: &str, header: String| match &lines[..] {
            [only] if !only.starts_with("where") => *lines = vec![format!("{word} ({header}) {only}")],
            _ => *lines = [&[format!("{word} ({header})")], &lines[..], &[format!("end {word}")]].concat(),
        };
        if let Some(mask) = &self.mask {
            lines.splice(1..1, (lines.len() == 2).then(|| "elsewhere".into()));
            enclose(&mut lines, "where", format!("btest({}, 0)", mask.text));
        }
        if !self.indices.is_empty() {
            let index = |((first, limit, step), name): (&(Integer, Integer, i64), _)| {
                format!("{name}={}:{}:{step}", first.text, limit.text)
            };
            let parts =
                self.indices.iter().zip(["i", "j"]).map(index).chain(self.condition.iter().map(|it| it.text.clone()));
            enclose(&mut lines, "forall", parts.collect::<Vec<_>>().join(", "));
        }
        lines
    }

    pub fn text(&self) -> String {
        format!("{DECLARATIONS}\n{}", self.lines().join("\n"))
    }

    /// There is none if it is refused for assigning an element twice.
    pub fn verdict(&self) -> Option<Verdict> {
        match judge(&self.text()) {
            Err(error) if error.to_string().contains("assigned twice") => None,
            outcome => Some(outcome.unwrap_or_else(|error| panic!("{}\n{error}", self.text()))),
        }
    }

    /// The values of the indices for which the condition holds, in the order of the loops.
    fn iterations(&self, n: i64, m: i64, is_reversed: &dyn Fn(LoopName) -> bool) -> Vec<Values> {
        let mut all = vec![[n, m, 0, 0]];
        for (number, (first, limit, step)) in self.indices.iter().enumerate() {
            let (first, limit) = (first.at([n, m, 0, 0]), limit.at([n, m, 0, 0]));
            let mut values: Vec<_> =
                (0..).map(|t| first + t * step).take_while(|it| (limit - it) * step >= 0).collect();
            if is_reversed(LoopName::Index(["i", "j"][number].into())) {
                values.reverse();
            }
            let with = |mut it: Values, value| {
                it[2 + number] = value;
                it
            };
            all = values.iter().flat_map(|&value| all.iter().map(move |&it| with(it, value))).collect();
        }
        all.retain(|&it| self.condition.as_ref().is_none_or(|condition| condition.at(it)));
        all
    }

    /// All accesses that may happen, in the order of the loops. There are none if shapes do not conform.
    fn events(&self, n: i64, m: i64, is_reversed: &dyn Fn(LoopName) -> bool) -> Option<Vec<Event>> {
        self.events_of(0..self.assignments.len(), n, m, is_reversed)
    }

    /// The same for loops around only the assignments with these numbers.
    fn events_of(
        &self,
        numbers: Range<usize>,
        n: i64,
        m: i64,
        is_reversed: &dyn Fn(LoopName) -> bool,
    ) -> Option<Vec<Event>> {
        let mut events = Vec::new();
        for values in self.iterations(n, m, is_reversed) {
            let mut steps = Vec::from_iter(self.mask.iter().map(|mask| (0, false, mask)));
            for number in numbers.clone() {
                let (left, right) = &self.assignments[number];
                steps.extend([(1 + number, false, right), (1 + number, true, left)]);
            }
            for nest in steps.chunks(if self.mask.is_some() { steps.len() } else { 2 }) {
                let shape = nest[nest.len() - 1].2.at(values)?.shape;
                let arrays =
                    nest.iter().map(|it| it.2.at(values).filter(|it| it.fits(&shape))).collect::<Option<Vec<_>>>()?;
                for mut position in positions(&shape) {
                    for dimension in (0..shape.len()).filter(|it| is_reversed(LoopName::Dimension(it + 1))) {
                        position[dimension] = shape[dimension] - 1 - position[dimension];
                    }
                    for (&(step, is_write, _), array) in nest.iter().zip(&arrays) {
                        events.extend(array.at(&position).into_iter().map(|cell| (step, is_write, cell)));
                    }
                }
            }
        }
        Some(events)
    }

    pub fn assigns(&self, n: i64, m: i64) -> bool {
        let events = self.events(n, m, &|_| false).unwrap_or_default();
        (1..=self.assignments.len()).all(|step| events.iter().any(|event| event.0 == step && event.1))
    }

    /// Whether the shapes conform, and whether no assignment writes a cell twice.
    pub fn legality(&self, n: i64, m: i64) -> (bool, bool) {
        let Some(events) = self.events(n, m, &|_| false) else { return (false, false) };
        let mut written = HashSet::new();
        (true, events.iter().filter(|event| event.1).all(|event| written.insert(event)))
    }
}

/// Whether no access comes after one to the same cell that Fortran does later, unless both read.
fn keeps_order(events: &[Event]) -> bool {
    let mut seen: HashMap<Cell, Vec<(usize, bool)>> = HashMap::new();
    events.iter().all(|&(step, is_write, cell)| {
        let before = seen.entry(cell).or_default();
        before.push((step, is_write));
        before.iter().all(|&other| other <= (step, is_write) || !is_write && !other.1)
    })
}

#[test]
fn verdicts_on_rearrangements_and_constructs_agree_with_a_simulation() {
    let seen: [Counter<usize>; 7] = Default::default();
    for_each_seed(150, |rng| {
        let statement = Statement::random(rng);
        let verdict = statement.verdict();
        for (n, m) in SAMPLES {
            let (case, (conforms, is_valid)) =
                (format!("{}\nn = {n}, m = {m}", statement.text()), statement.legality(n, m));
            let Some(verdict) = &verdict else {
                assert!(!is_valid, "{case}");
                continue;
            };
            assert_eq!(holds(&verdict.conforming, n, m), conforms, "{case}");
            // A mask may leave only one of two writes to a cell.
            let is_valid = if statement.mask.is_some() { conforms } else { is_valid };
            let is_right = |is_reversed: &dyn Fn(LoopName) -> bool| {
                is_valid && keeps_order(&statement.events(n, m, is_reversed).unwrap())
            };
            let (forward, reversed) = (is_right(&|_| false), is_right(&|_| true));
            let temporary = is_valid && !forward && !reversed;
            let sets = [&verdict.valid, &verdict.forward, &verdict.reversed, &verdict.temporary];
            assert_eq!(sets.map(|values| holds(values, n, m)), [is_valid, forward, reversed, temporary], "{case}");
            let mixed: Vec<_> = verdict.mixed.iter().filter(|(_, values)| holds(values, n, m)).collect();
            assert!(mixed.iter().all(|(backwards, _)| is_right(&|name| backwards.contains(&name))), "{case}");
            let is_separable = verdict.separate.as_ref().is_some_and(|values| holds(values, n, m));
            let alone =
                |number: usize, is_reversed| statement.events_of(number..number + 1, n, m, &|_| is_reversed).unwrap();
            let in_turn = |ways: u8| keeps_order(&[alone(0, ways & 1 == 1), alone(1, ways & 2 == 2)].concat());
            assert!(!is_separable || (0..4).any(in_turn), "{case}");
            let kinds = [
                is_separable,
                !conforms,
                conforms && !is_valid,
                forward && !reversed,
                reversed && !forward,
                temporary,
                !mixed.is_empty(),
            ];
            seen.iter().zip(kinds).for_each(|(count, is_seen)| count.set(count.get() + usize::from(is_seen)));
        }
    });
    assert!(seen.iter().all(|count| count.get() > 0), "{seen:?}");
}
