//! The report on a SCoP as one JSON object. `docs/scops.md` lists the keys.

use serde_json::{Value as Json, json};
use zpoly_scop::from_c::Skipped;
use zpoly_scop::{Access, Distances, Formula, Loop, Removal, Size, Statement, name_of};
use zpoly_sets::error::Result;
use zpoly_sets::set::Tuple;

use super::report::{Findings, size_text};
use super::source::add_to_json;
use super::{removed, with_times};

impl Findings<'_> {
    pub(super) fn json(&self, file: &str, skipped: &[Skipped]) -> Result<Json> {
        let (scop, record, nest) = (self.scop, self.scop.polly_record(), self.nest.as_ref().ok());
        let dependences =
            nest.map(|nest| nest.dependences.iter().map(|it| self.dependence_json(it)).collect::<Result<Json>>());
        let live_in = self.live_in.as_ref().ok().map(Formula::of).transpose()?;
        let mut report = json!({
            "file": file,
            "name": scop.name,
            "function": scop.function,
            "parameters": scop.params().iter().map(|name| &**name).collect::<Vec<_>>(),
            "context": scop.context.text,
            "assumed_context": record.assumed_context.as_ref().map(|set| &set.text),
            "invalid_context": record.invalid_context.as_ref().map(|set| &set.text),
            "holds_for": self.holds_for.text,
            "statements": with_times(scop).zip(&self.sizes.instances).map(statement_json).collect::<Json>(),
            "hoisted": scop.hoisted_loads.iter().map(|cells| cells.text.as_str()).collect::<Json>(),
            "arrays": self.footprints().map(|(array, size)| self.array_json(array, size)).collect::<Json>(),
            "dependences": dependences.transpose()?,
            "loops": nest.map(|nest| nest.loops.iter().map(loop_json).collect::<Json>()),
            "nests": self.costs.as_ref().ok().map(|costs| costs.json(scop)),
            "read_before_write": live_in.map(|cells| cells.text),
            "unknown_because": self.nest.as_ref().err().or(self.live_in.as_ref().err()),
            "simplification": self.simplification_json(),
        });
        if let Ok(costs) = &self.costs {
            costs.add_cache_to(&mut report);
        }
        if let Some(source) = scop.source() {
            let loops: Vec<_> = nest.iter().flat_map(|nest| &nest.loops).map(|around| around.source).collect();
            add_to_json(&mut report, scop, source, &loops)?;
            report["not_modelled"] = skipped.iter().map(skipped_json).collect();
        }
        Ok(report)
    }

    fn array_json(&self, array: &Tuple, size: &Size) -> Json {
        let declared = self.scop.declaration(array);
        json!({
            "name": name_of(array),
            "rank": array.len(),
            "type": declared.map(|declared| &declared.element),
            "sizes": declared.map(|declared| &declared.sizes),
            "footprint": size_text(size),
        })
    }

    fn dependence_json(&self, dependence: &Distances) -> Result<Json> {
        let vectors = dependence.vectors.iter().map(|vector| vector.iter().map(ToString::to_string).collect::<Json>());
        let [source, sink] = dependence.statements();
        Ok(json!({
            "kind": dependence.kind.name(),
            "array": name_of(&dependence.array),
            "source": source,
            "sink": sink,
            "relation": self.text(&dependence.pairs)?,
            "distances": vectors.collect::<Json>(),
        }))
    }

    fn simplification_json(&self) -> Json {
        let counts = Removal::ALL.iter().zip(self.simplified.statistics.unwrap_or_default());
        let removed = removed(&self.simplified).into_iter();
        json!({
            "statistics": counts.map(|(removal, count)| (removal.statistic(), count)).collect::<Json>(),
            "removed": removed.map(|(name, what, why)| json!({ "statement": name, "what": what, "why": why.reason() })).collect::<Json>(),
            "left_out": self.scop.simplification_limit().map(|(limit, _)| limit),
        })
    }
}

fn skipped_json(Skipped { function, line, cause, cause_line }: &Skipped) -> Json {
    json!({ "function": function, "line": line, "cause": cause.message, "cause_line": cause_line })
}

fn loop_json(around: &Loop) -> Json {
    json!({
        "name": around.name,
        "position": around.level,
        "depth": around.depth,
        "statements": around.statements.iter().map(name_of).collect::<Json>(),
        "parallel": around.is_parallel(),
        "reduction": around.is_reduction,
        "carries": around.carriers,
        "one_thread_because": around.obstacle,
        "private": around.private,
    })
}

fn statement_json(((statement, times), size): ((&Statement, Option<&Formula>), &Size)) -> Json {
    let access = |access: &Access| {
        json!({
            "kind": access.action.name(),
            "array": name_of(access.array()),
            "relation": access.relation.text,
            "reduction": access.reduction,
        })
    };
    json!({
        "name": statement.name,
        "domain": statement.domain.as_ref().map(|domain| &domain.text),
        "schedule": times.map(|times| &times.text),
        "instances": size_text(size),
        "accesses": statement.live_accesses().map(access).collect::<Json>(),
    })
}
