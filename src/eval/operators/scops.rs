//! SCoPs: their parts, their dependences, new schedules, simplification and cache misses.

use std::sync::Arc;

use zpoly_scop::{Action, Cache, DependenceKind, Misses, Removal, Scop};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;

use super::Area;
use super::transformations::objection;
use crate::eval::traps::Trap;
use crate::eval::value::Value;

/// An example about `for (i = 0; i < 9; i++) A[i] = A[i - 1];`.
macro_rules! example {
    ($statements:literal) => {
        concat!("P := scop({ S[i] -> [i] : 0 <= i < 9 }, { S[i] -> A[i - 1] }, { S[i] -> A[i] }); ", $statements)
    };
}

/// An example about `for (i = 0; i < n; i++) s += A[0][i] * A[1][i];` with `double A[2][n]`.
macro_rules! sized {
    ($statements:literal) => {
        concat!(
            "P := scop \"{ 'name': 'dot', 'context': '[n] -> { : }', ",
            "'arrays': [{ 'name': 'A', 'type': 'double', 'sizes': ['2', 'n'] }], ",
            "'statements': [{ 'name': 'S', 'domain': '[n] -> { S[0:n - 1] }', 'schedule': '{ S[i] -> [i] }', 'accesses': [",
            "{ 'kind': 'read', 'relation': '{ S[i] -> A[0, i] }' }, { 'kind': 'read', 'relation': '{ S[i] -> A[1, i] }' }",
            "] }] }\"; ",
            $statements
        )
    };
}

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "SCoPs",
    conversions: &[],
    rows: &[
        row!(["scop"], (schedule: Map, reads: Map, writes: Map) -> Scop, Arc::new(Scop::of_maps(schedule, reads, writes)?),
             "The SCoP with this schedule, these reads and these writes. `read` gives one from C or from Polly.",
             example!("P")),
        row!(["scop"], (text: String) -> Scop, Arc::new(Scop::of_saved(text)?),
             "The SCoP in a JSCoP text that has `'` for `\"`, as `:save` writes it.",
             "scop \"{ 'name': 'nothing', 'context': '{ : }', 'statements': [] }\""),
        row!(["dom", "domain"], (p: Scop) -> Set, p.domain(), "The instances of its statements.", example!("domain P")),
        row!(["map"], (p: Scop) -> Map, p.times()?, "Its schedule.", example!("map P")),
        row!(["context"], (p: Scop) -> Set, p.context.value.clone(),
             "What is known of its parameters.", example!("context P")),
        row!(["assumptions"], (p: Scop) -> Set, p.assumptions()?,
             "The parameters for which it describes its program.", example!("assumptions P")),
        row!(["reads"], (p: Scop) -> Map, p.accesses(&[Action::Read])?,
             "The cells that each instance reads.", example!("reads P")),
        row!(["writes"], (p: Scop) -> Map, p.accesses(Action::WRITES)?,
             "The cells that each instance writes or may write.", example!("writes P")),
        row!(["may_writes"], (p: Scop) -> Map, p.accesses(&[Action::MayWrite])?,
             "The writes that may not happen.", example!("may_writes P")),
        row!(["dependences"], (p: Scop) -> List, dependences(p)?,
             "The value-based dependences: read-after-write, write-after-read and write-after-write.",
             example!("dependences P")),
        row!(["legal"], (p: Scop, schedule: Map) -> Boolean, p.validity()?.objection(schedule)?.is_none(),
             "Whether, within the context, the schedule gives each instance one time and keeps every dependence.",
             example!("why legal(P, { S[i] -> [-i] })")).explains(objection),
        row!(["legal"], (p: Scop, schedule: Tree) -> Boolean, p.validity()?.objection_to_tree(schedule)?.is_none(),
             "The same for the instances that the tree runs, which have to be the SCoP's. \
              Its `coincident` and `permutable` flags, `set` nodes and `context` nodes have to be right too.",
             example!(r#"why legal(P, { "domain": "{ S[0:8] }", child: { schedule: "[{ S[i] -> [(i)] }]", coincident: [1] } })"#))
            .explains(objection),
        row!(["reschedule"], (p: Scop, schedule: Tree) -> Scop, Arc::new(p.rescheduled_by_tree(schedule)?),
             "The SCoP with this tree as its schedule, which has to be legal.",
             example!("map (reschedule(P, tile(schedule P, 4)))")),
        row!(["reschedule"], (p: Scop, schedule: Map) -> Scop, Arc::new(p.rescheduled(schedule)?),
             "The SCoP with this schedule, which has to be legal.",
             example!("map (reschedule(P, { S[i] -> [floor(i/4), i] }))")),
        row!(["simplify"], (p: Scop) -> Scop, Arc::new(p.simplified()?),
             "The SCoP without what has no effect, as Polly's Simplify pass finds it.",
             example!("writes (simplify P)")).warns(left_out),
        row!(["statistics"], (p: Scop) -> List, statistics(p)?,
             "What `simplify` removed, as eight pairs of a name and a count.", example!("statistics (simplify P)")),
        row!(["substitute"], (p: Scop, name: String, value: Integer) -> Scop, Arc::new(p.substituted(name, value)?),
             "The SCoP at one size: with this value for a parameter, or for a variable in the size of an array.",
             r#"domain (substitute(scop([n] -> { S[i] -> [i] : 0 <= i < n }, { }, { S[i] -> A[i] }), "n", 8))"#),
        row!(["misses"], (p: Scop, line: Integer, cache: Integer) -> List, misses(p, &Cache::new(line, cache)?)?,
             "The cold and the capacity misses of a fully associative LRU cache, for the bytes of a line and of the cache.",
             sized!(r#"misses(substitute(P, "n", 1000), 64, 64)"#)),
        row!(["reuse"], (p: Scop, line: Integer) -> Polynomial, p.reuse_distances(line)?,
             "The reuse distance of each access: how many other cache lines were touched since its own. \
              The last coordinate numbers the accesses of an instance.",
             sized!(r#"reuse(substitute(P, "n", 1000), 64)"#)),
    ],
};

impl Value {
    /// What `read` gives for a file with these SCoPs: one, or else a list.
    pub fn of_scops(scops: Vec<Scop>) -> Value {
        Value::one_or_list(scops.into_iter().map(|scop| Value::Scop(Arc::new(scop))).collect())
    }
}

fn dependences(scop: &Scop) -> Result<Arc<[Value]>> {
    DependenceKind::VALIDITY.iter().map(|&kind| Ok(Value::Map(scop.dependences(&[kind])?))).collect()
}

fn misses(scop: &Scop, cache: &Cache) -> Result<Arc<[Value]>> {
    let Misses { cold, capacity } = scop.misses(cache)?;
    Ok([cold, capacity].map(Value::Integer).into())
}

fn left_out(operands: &[Value]) -> Option<Trap> {
    let [Value::Scop(scop)] = operands else { return None };
    scop.simplification_limit().map(|(message, help)| Trap { message: message.into(), help })
}

fn statistics(scop: &Scop) -> Result<Arc<[Value]>> {
    let unsimplified =
        || Error::invalid("this SCoP has not been simplified").with_help("write `statistics (simplify P)`");
    let counts = Removal::ALL.iter().zip(scop.statistics.ok_or_else(unsimplified)?);
    let pair = |(removal, count): (&Removal, usize)| {
        [Value::String(removal.statistic().into()), Value::Integer(Int::from(count))]
    };
    Ok(counts.map(|count| Value::List(pair(count).into())).collect())
}
