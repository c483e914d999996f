//! `explain parallel(...)` and `explain legal(...)`: a proof for each dependence that is ruled out.
//!
//! For a SCoP it starts from the pairs of accesses to one cell, and not from the dependences that dataflow has found. So it
//! takes nothing on trust but the model. Both lead to the same verdict, since a chain of dependences joins any such pair.

use zpoly_loops::transform::Loops;
use zpoly_loops::tree::padded;
use zpoly_notation::prose::printable;
use zpoly_notation::syntax::{Expr, Span, Word};
use zpoly_proofs::claim::{Order, Pieces, Side};
use zpoly_proofs::{Explanation, Obligation};
use zpoly_scop::{Access, Scop, name_of};
use zpoly_sets::error::Result;
use zpoly_sets::set::{Relation, Space, Union};

use super::{Finding, agreed};
use crate::eval::evaluation::Evaluation;
use crate::eval::failure::{At, Outcome};
use crate::eval::operators::select;
use crate::eval::value::Value;

impl Evaluation<'_> {
    pub(super) fn order(&mut self, operator: Word, operands: &[Expr], span: Span) -> Outcome<Finding> {
        let operands = operands.iter().map(|operand| self.written(operand)).collect::<Outcome<Vec<_>>>()?;
        let values: Vec<Value> = operands.iter().map(|operand| operand.value.clone()).collect();
        let verdict = self.verdict(operator, &values, span)?;
        let Some((row, values)) = select(operator.text, &values).at(span)? else {
            unreachable!("the operator has given a verdict")
        };
        let obligations = match &values[..] {
            [Value::Scop(scop), Value::String(name)] => carried(scop, name),
            [Value::Scop(scop), Value::Integer(depth)] => carried(scop, &depth.to_string()),
            [Value::Scop(scop), schedule] => reversed(scop, schedule),
            [Value::Map(dependences), schedule] => broken(dependences, &operands[0].pieces, schedule),
            _ => Ok(Vec::new()),
        };
        let mut explanation = Explanation::default();
        let is_ruled_out = obligations.and_then(|it| explanation.settle(&it)).at(span)?;
        let cause = row.explanation.map(|explain| explain(&values, verdict)).transpose().at(span)?.flatten();
        let mut cause = printable(&cause.unwrap_or_default());
        if verdict {
            agreed(is_ruled_out, verdict, span)?;
            cause += if explanation.cases.is_empty() {
                ", as no two accesses could make one that stands in the way"
            } else {
                ""
            };
        } else if is_ruled_out {
            // The objection is to something other than the order.
            explanation = Explanation::default();
        }
        Ok(Finding { explanation, verdict, cause })
    }
}

/// The instances that touch one cell through two accesses, of which one writes.
struct Conflict {
    title: String,
    pairs: Pieces,
    /// Whether both update the cell by one operator, so that their order is free.
    is_reduction: bool,
}

fn conflicts(scop: &Scop) -> Result<Vec<Conflict>> {
    let context = Pieces::of_union(&scop.context.value, "the context");
    let mut touches: Vec<(&Access, Pieces)> = Vec::new();
    for statement in scop.live_statements() {
        let first = touches.len();
        // A write stands for a read of the same cell too.
        let (writes, reads): (Vec<&Access>, Vec<&Access>) = statement.live_accesses().partition(|it| it.is_write());
        for access in writes.into_iter().chain(reads) {
            let is_alike =
                |known: &Access| known.relation.text == access.relation.text && known.reduction == access.reduction;
            if touches[first..].iter().any(|(known, _)| is_alike(known)) {
                continue;
            }
            let source = printable(&format!("the subscripts of {}", name_of(access.array())));
            let mut cells = Pieces::of_union(&access.relation.value, &source);
            if let Some(domain) = &statement.domain {
                let source = printable(&format!("the domain of {}", statement.name));
                cells = cells.restricted(Side::Domain, &Pieces::of_union(&domain.value, &source))?;
            }
            touches.push((access, cells));
        }
    }
    let mut conflicts = Vec::new();
    for (source, from) in &touches {
        for (sink, to) in touches.iter().filter(|(sink, _)| sink.array() == source.array()) {
            let kind = match (source.is_write(), sink.is_write()) {
                (true, true) => "a write after a write",
                (true, false) => "a read after a write",
                (false, true) => "a write after a read",
                (false, false) => continue,
            };
            conflicts.push(Conflict {
                title: printable(&format!("as {kind} of {}", name_of(source.array()))),
                pairs: from.then(&to.clone().inverse())?.restricted(Side::Parameters, &context)?,
                is_reduction: source.reduction.is_some() && source.reduction == sink.reduction,
            });
        }
    }
    Ok(conflicts)
}

/// The conflicts between two iterations of a loop. Each iteration has its own temporaries.
fn carried(scop: &Scop, name: &str) -> Result<Vec<Obligation>> {
    let scop = scop.privatized()?;
    let times = Pieces::of_union(&Loops::of(&scop.present_tree()?)?.find(name)?.place.times, "the loops");
    let obligation = |Conflict { title, pairs, .. }| {
        Ok(Obligation::new(title, pairs.ordered(Order::EarlierInLastLoop, &times, "the order of the loops")?))
    };
    conflicts(&scop)?.into_iter().map(obligation).collect()
}

/// The conflicts that run in one order now, and would not under `schedule`.
fn reversed(scop: &Scop, schedule: &Value) -> Result<Vec<Obligation>> {
    let present = Pieces::of_union(&padded(&scop.times()?), "the present order");
    let obligation = |Conflict { title, pairs, .. }| {
        let dependences = pairs.ordered(Order::Earlier, &present, "the present order")?;
        Ok(Obligation::new(title, not_kept(&dependences, schedule)?))
    };
    conflicts(scop)?.into_iter().filter(|conflict| !conflict.is_reduction).map(obligation).collect()
}

/// The same for given dependences. An instance that depends on itself orders nothing.
fn broken(dependences: &Union, pairs: &Pieces, schedule: &Value) -> Result<Vec<Obligation>> {
    let sources = dependences.spaces().into_iter().filter_map(|space| space.input().cloned());
    let sources = Union::new(Default::default(), sources.map(|it| Relation::universe(Space::set(it), 0)).collect());
    let itself = Pieces::of_union(&sources.identity(), "an instance's dependence on itself");
    let pairs = pairs.clone().named("the dependences").without(Side::Whole, &itself)?;
    Ok(vec![Obligation::new("as a dependence that the schedule breaks".into(), not_kept(&pairs, schedule)?)])
}

fn not_kept(dependences: &Pieces, schedule: &Value) -> Result<Pieces> {
    let times = match schedule {
        Value::Tree(tree) => tree.bounded_map()?,
        map => map.as_union().cloned().unwrap_or_default(),
    };
    dependences.ordered(Order::NotEarlier, &Pieces::of_union(&padded(&times), "the schedule"), "the schedule's order")
}
