//! Dataflow and dependences, against a run of a random program.

use std::collections::BTreeMap;

use crate::judge::{Element, Points};
use crate::operands::{Extent, Formula, Known, Piece, compose, filter, inverse, term, united};
use crate::trial::{Trial, Verdict};

/// The time of each instance.
pub type Times = BTreeMap<Element, Vec<i64>>;

/// Zeros fill up the times, so that all have one length.
pub fn times(schedule: &Points) -> Times {
    let length = schedule.iter().map(|pair| pair.ends().1.coordinates().len()).max().unwrap_or(0);
    let filled = |time: &Element| time.coordinates().into_iter().chain(std::iter::repeat(0)).take(length).collect();
    schedule.iter().map(Element::ends).map(|(instance, time)| (instance.clone(), filled(time))).collect()
}

/// The statements `S`, `T` and perhaps `U`, each in one or two loops.
pub struct Program {
    statements: Vec<Piece>,
}

impl Program {
    pub fn random(trial: &mut Trial) -> Program {
        let statement = |name| {
            let depth = trial.rng.usize(1..3);
            Piece::new(trial).with(trial, (name, depth), Extent::Loops).constrained(trial, 1)
        };
        let mut statements: Vec<_> = ['S', 'T', 'U'].map(statement).into();
        statements.truncate(trial.pick(&[1, 2, 2, 3]));
        Program { statements }
    }

    pub fn instances(&self, trial: &mut Trial) -> Known<Points> {
        united(trial, &self.statements)
    }

    /// A time of its own for each instance. In a `plain` order, the loops are those of the source.
    pub fn order(&self, trial: &mut Trial, is_plain: bool) -> Known<Points> {
        let first = trial.setting.parameters().len();
        let timed = |(statement, position): (&Piece, i64)| {
            let counters = (first..statement.names.len()).map(|it| Formula::variable(&statement.names, it));
            let mut loops: Vec<_> = counters.collect();
            if !is_plain {
                trial.rng.shuffle(&mut loops);
                loops[0] = match trial.rng.u32(..4) {
                    0 => loops[0].clone().times(-1),
                    1 => loops.iter().cloned().fold(Formula::constant(position), Formula::plus),
                    _ => loops[0].clone(),
                };
            }
            loops.resize(2, Formula::constant(0));
            let [nest, part] = [(); 2].map(|()| Formula::constant(trial.one_in(3).into()));
            let time = [nest, loops[0].clone(), part, loops[1].clone(), Formula::constant(position)];
            statement.clone().with_values(' ', &time)
        };
        let pieces: Vec<_> = self.statements.iter().zip(0..).map(timed).collect();
        united(trial, &pieces)
    }

    pub fn accesses(&self, trial: &mut Trial) -> Known<Points> {
        let count = trial.rng.usize(1..3);
        let access = |_| {
            let statement = trial.pick(&self.statements);
            let (array, rank) = trial.pick(&[('A', 1), ('A', 1), ('A', 1), ('A', 1), ('B', 0)]);
            if trial.one_in(8) {
                return statement.with(trial, (array, rank), Extent::Subscripts).constrained(trial, 1);
            }
            let subscripts: Vec<_> = (0..rank).map(|_| term(trial, &statement.names, 2)).collect();
            statement.with_values(array, &subscripts)
        };
        let pieces: Vec<_> = (0..count).map(access).collect();
        united(trial, &pieces)
    }
}

/// The pairs from a source to a sink on the same cell with no must-write strictly between them.
fn visible(sources: &Points, must_writes: &Points, sinks: &Points, times: &Times) -> Points {
    let mut pairs = Points::new();
    for (sink, cell) in sinks.iter().map(Element::ends) {
        let last_write = earlier(must_writes, sink, cell, times).map(|write| &times[write]).max();
        let sources = earlier(sources, sink, cell, times).filter(|source| Some(&times[*source]) >= last_write);
        pairs.extend(sources.map(|source| source.to(sink)));
    }
    pairs
}

/// The instances that access the cell before the sink.
fn earlier<'a>(
    accesses: &'a Points,
    sink: &Element,
    cell: &'a Element,
    times: &'a Times,
) -> impl Iterator<Item = &'a Element> {
    let now = times[sink].clone();
    accesses.iter().map(Element::ends).filter(move |it| it.1 == cell && times[it.0] < now).map(|it| it.0)
}

pub fn sources(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 2, 3);
    let program = Program::random(trial);
    let order = program.order(trial, false);
    let [must, may, sinks] = [(); 3].map(|()| program.accesses(trial));
    let known = |text: String, meaning: &dyn Fn([&Points; 3], &Times) -> Points| {
        let at =
            (0..order.at.len()).map(|it| meaning([&must.at[it], &may.at[it], &sinks.at[it]], &times(&order.at[it])));
        Known { text: format!("({text} before {} under {})", sinks.text, order.text), at: at.collect() }
    };
    match trial.rng.u32(..3) {
        0 => trial.expect_points(&known(format!("any {}", may.text), &|[_, may, sinks], times| {
            visible(may, &Points::new(), sinks, times)
        })),
        1 => trial
            .expect_points(&known(format!("last {} any {}", must.text, may.text), &|[must, may, sinks], times| {
                visible(&(must | may), must, sinks, times)
            })),
        _ => {
            let flow =
                known(format!("last {}", must.text), &|[must, _, sinks], times| visible(must, must, sinks, times));
            let unsourced = known(String::new(), &|[must, _, sinks], times| {
                filter(sinks, |access| earlier(must, access.ends().0, access.ends().1, times).next().is_none())
            });
            let [found, without_source] = trial.ask(&flow.text)?.items()?;
            trial.check_points(&found, &flow)?;
            trial.check_points(&without_source, &unsourced)
        }
    }
}

/// A SCoP in a variable, and what it is made of.
pub struct Scop {
    pub name: String,
    pub order: Known<Points>,
    reads: Known<Points>,
    writes: Known<Points>,
}

impl Scop {
    pub fn random(trial: &mut Trial, program: &Program) -> Scop {
        let (order, reads, writes) = (program.order(trial, true), program.accesses(trial), program.accesses(trial));
        Scop {
            name: trial.define(&format!("scop({}, {}, {})", order.text, reads.text, writes.text)),
            order,
            reads,
            writes,
        }
    }

    /// The pairs of instances, in their order, of which one writes a cell that the other accesses.
    pub fn conflicts(&self) -> Known<Points> {
        let sharing = self
            .writes
            .binary("$a . (($a + $b)^-1)", &self.reads, |writes, reads| compose(writes, &inverse(&(writes | reads))));
        sharing.binary("($a + ($a^-1)) * ($b << $b)", &self.order, |sharing, order| {
            let times = times(order);
            filter(&(sharing | &inverse(sharing)), |pair| times[pair.ends().0] < times[pair.ends().1])
        })
    }
}

/// A pair that does not run from earlier to later.
pub fn broken<'a>(pairs: &'a Points, times: &Times) -> Option<&'a Element> {
    pairs.iter().find(|pair| times[pair.ends().0] >= times[pair.ends().1])
}

pub fn scop(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 1, 3);
    let choice = trial.rng.u32(..5);
    if choice < 2 {
        trial.setting.close();
    }
    let program = Program::random(trial);
    let scop = Scop::random(trial, &program);
    let Scop { name, order, reads, writes } = &scop;
    match choice {
        0 | 1 => {
            let (conflicts, other) = (scop.conflicts(), program.order(trial, choice == 0));
            let is_legal = conflicts.at.iter().zip(&other.at).all(|(pairs, it)| broken(pairs, &times(it)).is_none());
            trial.expect_truth(&format!("legal({name}, {})", other.text), is_legal)?;
            trial.expect_truth(&format!("legal({}, {})", conflicts.text, other.text), is_legal)
        }
        2 => {
            let parts = format!(
                "(map {name}, reads {name}, writes {name}, may_writes {name}, context {name}, assumptions {name})"
            );
            let nothing = order.unary("", |_| Points::new());
            let always = order.unary("", |_| [Element::Parameters].into());
            let expected = [order, reads, writes, &nothing, &always, &always];
            let found: [_; 6] = trial.ask(&parts)?.items()?;
            found.iter().zip(expected).try_for_each(|(found, expected)| trial.check_points(found, expected))
        }
        _ => {
            let found: [_; 3] = trial.ask(&format!("dependences {name}"))?.items()?;
            found.iter().zip([(writes, reads), (reads, writes), (writes, writes)]).try_for_each(
                |(found, (from, to))| {
                    let at = (0..order.at.len())
                        .map(|it| visible(&from.at[it], &writes.at[it], &to.at[it], &times(&order.at[it])));
                    trial.check_points(found, &Known { text: String::new(), at: at.collect() })
                },
            )
        }
    }
}
