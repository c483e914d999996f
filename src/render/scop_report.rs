//! What `zpoly scop` says about a SCoP, as tables or as JSON. `docs/scops.md` lists the keys.

use serde_json::{Value as Json, json};

use super::scop::{accesses, bare, removals, removed, statements};
use super::{Cell, Format, Sheet, Style, json, printable, sheet};
use crate::error::{Error, Result};
use crate::notation::print::function::write_function;
use crate::scop::summary;
use crate::scop::{Access, Edge, Formula, Loop, Nest, Removal, Scop, Size, Sizes, Statement, name_of};
use crate::set::{Relation, Tuple, Union};

/// The report, without the last newline.
pub fn report(file: &str, scop: &Scop, style: Style) -> Result<String> {
    let findings = Findings {
        scop,
        nest: unless_refused(scop.nest())?,
        live_in: unless_refused(scop.live_in().and_then(|cells| cells.gist(&scop.context.value)?.coalesce()))?,
        sizes: scop.sizes()?,
        simplified: scop.simplified()?,
    };
    match style.format {
        Format::Json => Ok(json::on_one_line(&findings.json(file)?)),
        Format::Csv => sheet::as_csv(&findings.sheets()?),
        _ => {
            let heading = printable(&format!("{file}: {}\nContext: {}", summary(scop), scop.context.text));
            Ok(format!("{heading}\n\n{}", sheet::as_text(&findings.sheets()?, style)))
        }
    }
}

/// A part of the report, or why there is none.
type Finding<T> = std::result::Result<T, String>;

fn unless_refused<T>(outcome: Result<T>) -> Result<Finding<T>> {
    match outcome {
        Err(Error::Invalid(cause)) => Ok(Err(cause.lines().next().unwrap_or_default().into())),
        outcome => outcome.map(Ok),
    }
}

struct Findings<'a> {
    scop: &'a Scop,
    nest: Finding<Nest>,
    live_in: Finding<Union>,
    sizes: Sizes,
    simplified: Scop,
}

impl Findings<'_> {
    fn sheets(&self) -> Result<Vec<Sheet>> {
        let mut sheets = vec![self.statements(), self.arrays(), accesses(self.scop)];
        match &self.nest {
            Ok(Nest { loops, edges }) => sheets.extend([
                section(
                    "Dependences",
                    ["kind", "array", "source", "sink", "distances"],
                    edges.iter().map(edge_row).collect(),
                ),
                section("Loops", ["time", "statements", "iterations"], loops.iter().map(loop_row).collect()),
            ]),
            Err(cause) => sheets.push(missing("Dependences and loops", cause)),
        }
        sheets.push(match &self.live_in {
            Ok(cells) => {
                let rows = cells
                    .parts()
                    .iter()
                    .map(|part| Ok(vec![bare(&self.text(part)?).text().replace("; ", ";\n").into()]));
                section("Read before any write", ["cells"], rows.collect::<Result<_>>()?)
            }
            Err(cause) => missing("Read before any write", cause),
        });
        sheets.push(removals(&self.simplified));
        Ok(sheets)
    }

    fn statements(&self) -> Sheet {
        let mut sheet = statements(self.scop);
        sheet.columns.push("instances".into());
        sheet.rows.iter_mut().zip(&self.sizes.instances).for_each(|(row, size)| row.push(size_cell(size)));
        sheet
    }

    fn footprints(&self) -> impl Iterator<Item = (&Tuple, &Size)> {
        self.scop.accessed_arrays().into_iter().zip(&self.sizes.footprints)
    }

    fn arrays(&self) -> Sheet {
        let row = |(array, size): (&Tuple, &Size)| {
            let shape = match self.scop.declaration(array) {
                Some(declared) => format!("{}[{}]", declared.element, declared.sizes.join("][")),
                None if array.len() == 0 => "scalar".into(),
                None => "[*]".repeat(array.len()),
            };
            vec![name_of(array).to_owned().into(), shape.into(), size_cell(size)]
        };
        section("Arrays", ["array", "type", "cells touched"], self.footprints().map(row).collect())
    }

    fn text(&self, part: &Relation) -> Result<String> {
        Ok(Formula::of(&self.scop.union([part.clone()]))?.text)
    }

    fn json(&self, file: &str) -> Result<Json> {
        let (scop, nest) = (self.scop, self.nest.as_ref().ok());
        let edges = nest.map(|nest| nest.edges.iter().map(|edge| self.edge_json(edge)).collect::<Result<Json>>());
        let live_in = self.live_in.as_ref().ok().map(Formula::of).transpose()?;
        Ok(json!({
            "file": file,
            "name": scop.name,
            "function": scop.function,
            "parameters": scop.params().iter().map(|name| &**name).collect::<Vec<_>>(),
            "context": scop.context.text,
            "statements": scop.live_statements().zip(&self.sizes.instances).map(statement_json).collect::<Json>(),
            "arrays": self.footprints().map(|(array, size)| self.array_json(array, size)).collect::<Json>(),
            "dependences": edges.transpose()?,
            "loops": nest.map(|nest| nest.loops.iter().map(loop_json).collect::<Json>()),
            "read_before_write": live_in.map(|cells| cells.text),
            "unknown_because": self.nest.as_ref().err().or(self.live_in.as_ref().err()),
            "simplification": self.simplification_json(),
        }))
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

    fn edge_json(&self, edge: &Edge) -> Result<Json> {
        let vectors = edge.distances.iter().map(|vector| vector.iter().map(ToString::to_string).collect::<Json>());
        let [source, sink] = ends(edge);
        Ok(json!({
            "kind": edge.hazard.name(),
            "array": name_of(&edge.array),
            "source": source,
            "sink": sink,
            "relation": self.text(&edge.pairs)?,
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

fn section<const N: usize>(title: &str, columns: [&str; N], rows: Vec<Vec<Cell>>) -> Sheet {
    let title = if rows.is_empty() { format!("{title}: none") } else { title.into() };
    Sheet::new(columns, rows).titled(title)
}

fn missing(title: &str, cause: &str) -> Sheet {
    Sheet::new([format!("{title}: {cause}")], Vec::new()).titled(format!("{title}: {cause}"))
}

fn size_text(size: &Size) -> Option<String> {
    let mut text = String::new();
    write_function(&mut text, size.as_ref()?);
    Some(text)
}

/// One piece a line.
fn size_cell(size: &Size) -> Cell {
    match size_text(size).map(|text| bare(&text)) {
        None => "not counted".to_owned().into(),
        Some(Cell::Empty) => "0".to_owned().into(),
        Some(pieces) => pieces.text().replace("; ", ";\n").into(),
    }
}

fn ends(edge: &Edge) -> [&str; 2] {
    [edge.pairs.space().input(), edge.pairs.space().output()].map(|tuple| tuple.map_or("", name_of))
}

fn edge_row(edge: &Edge) -> Vec<Cell> {
    let vectors = edge.distances.iter().filter(|vector| !vector.is_empty());
    let vectors =
        vectors.map(|vector| format!("({})", vector.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")));
    let [source, sink] = ends(edge);
    let texts = [edge.hazard.name(), name_of(&edge.array), source, sink, &vectors.collect::<Vec<_>>().join(" ")];
    texts.map(|text| text.to_owned().into()).into()
}

/// The arrays through which a loop carries dependences.
fn carriers(around: &Loop) -> Vec<&str> {
    let mut arrays: Vec<_> = around.carried.iter().map(|(_, array)| name_of(array)).collect();
    arrays.dedup();
    arrays
}

fn loop_row(around: &Loop) -> Vec<Cell> {
    let verdict = match carriers(around).join(", ") {
        _ if around.is_parallel() => "parallel".into(),
        arrays if around.is_reduction() => format!("parallel but for the reduction on {arrays}"),
        arrays => format!("in order, because of {arrays}"),
    };
    let statements: Vec<_> = around.statements.iter().map(name_of).collect();
    vec![format!("{}t{}", "  ".repeat(around.depth), around.level).into(), statements.join(", ").into(), verdict.into()]
}

fn loop_json(around: &Loop) -> Json {
    json!({
        "position": around.level,
        "depth": around.depth,
        "statements": around.statements.iter().map(name_of).collect::<Json>(),
        "parallel": around.is_parallel(),
        "reduction": around.is_reduction(),
        "carries": carriers(around),
    })
}

fn statement_json((statement, size): (&Statement, &Size)) -> Json {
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
        "schedule": statement.schedule.as_ref().map(|schedule| &schedule.text),
        "instances": size_text(size),
        "accesses": statement.live_accesses().map(access).collect::<Json>(),
    })
}
