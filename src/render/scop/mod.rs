//! A SCoP as tables, and the report on it.

mod nests;
mod report;
mod report_json;
mod source;

use std::sync::Arc;

#[cfg(feature = "worksheet")]
pub use report::Findings;
pub use report::scop_report;
#[cfg(feature = "cli")]
pub use {
    nests::CacheModel,
    report::{Extras, scop_report_with},
};

use super::{Cell, Detail, Object, Sheet, Show};
use zpoly_scop::{Access, Formula, Removal, Scop, Statement};
use zpoly_sets::error::Result;

impl Show for Arc<Scop> {
    fn sheets(&self, _detail: Detail) -> Result<Vec<Sheet>> {
        let mut sheets = Vec::from_iter(self.source().map(|it| source::source_text(self, it)));
        sheets.extend([statements(self), accesses(self)]);
        sheets.extend(self.statistics.map(|_| removals(self)));
        Ok(sheets)
    }

    fn describe(&self, object: &mut Object) -> Result<()> {
        object.insert("jscop".into(), self.json());
        Ok(())
    }
}

fn statements(scop: &Scop) -> Sheet {
    let row = |(statement, times): (&Statement, Option<&Formula>)| {
        // The first column has the name.
        let nameless = |formula: &Formula| {
            let text = formula.text.replace(&format!(" {}[", statement.name), " [");
            Cell::inside_braces(&text).one_piece_a_line()
        };
        let [domain, schedule] = [statement.domain.as_ref(), times].map(|it| it.map_or(Cell::Empty, nameless));
        vec![statement.name.as_str().into(), domain, schedule]
    };
    Sheet::new(["statement", "domain", "schedule"], with_times(scop).map(row).collect()).titled("Statements")
}

/// The live statements, each with its times.
fn with_times(scop: &Scop) -> impl Iterator<Item = (&Statement, Option<&Formula>)> {
    let live = scop.statements.iter().enumerate().filter(|(_, statement)| statement.removal.is_none());
    live.map(|(position, statement)| (statement, scop.times_of(position)))
}

fn accesses(scop: &Scop) -> Sheet {
    let row = |access: &Access| {
        let notes = [
            access.original.as_ref().map(|original| format!("was {original}")),
            access.reduction.as_ref().map(|operator| format!("reduction by {operator}")),
        ];
        let notes = notes.into_iter().flatten().map(|note| format!(", {note}"));
        vec![
            (access.action.name().to_owned() + &notes.collect::<String>()).into(),
            Cell::inside_braces(&access.relation.text),
        ]
    };
    let hoisted = scop.hoisted_loads.iter().map(|cells| vec!["read, hoisted".into(), Cell::inside_braces(&cells.text)]);
    let rows = hoisted.chain(scop.live_statements().flat_map(Statement::live_accesses).map(row));
    Sheet::new(["kind", "relation"], rows.collect()).titled("Accesses")
}

/// What simplification has removed: the statement, the thing and the reason.
fn removed(scop: &Scop) -> Vec<(&str, String, Removal)> {
    let mut removed = Vec::new();
    for (index, statement) in scop.statements.iter().enumerate() {
        let mut add = |what: String, why: Option<Removal>| removed.extend(why.map(|why| (&*statement.name, what, why)));
        for (position, access) in statement.accesses.iter().enumerate() {
            add(
                format!("access {}, a {} of {}", position + 1, access.action.name(), access.original_name()),
                access.removal,
            );
        }
        for instruction in scop.polly_record().instructions(index).into_iter().flatten() {
            add(instruction.text.clone(), instruction.is_dead.then_some(Removal::DeadInstruction));
        }
        add("the statement".into(), statement.removal);
    }
    removed
}

fn removals(scop: &Scop) -> Sheet {
    let row = |(statement, what, why): (&str, String, Removal)| [statement, &what, why.reason()].map(Cell::from).into();
    let rows: Vec<Vec<Cell>> = removed(scop).into_iter().map(row).collect();
    let mut title =
        if rows.is_empty() { "Simplification removes nothing" } else { "Simplification removes" }.to_owned();
    title.extend(scop.simplification_limit().iter().flat_map(|(limit, _)| [" (", limit, ")"]));
    Sheet::new(["statement", "what", "why"], rows).titled(title)
}
