//! What `zpoly scop` finds out about a SCoP, and the tables that say it.

use zpoly_notation::print::function::write_function;
use zpoly_scop::from_c::Skipped;
use zpoly_scop::{Distances, Formula, Loop, Scop, Size, Sizes, name_of, summary};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::{Relation, Tuple, Union};

use super::nests::{CacheModel, Costs};
use super::source::{assumption_rows, loop_name, source_text};
use super::{accesses, removals, statements};
use crate::render::{Cell, Format, Sheet, Style, json, printable, sheet};

/// The report, without the last newline.
pub fn scop_report(file: &str, scop: &Scop, style: Style) -> Result<String> {
    scop_report_with(file, scop, Extras::default(), style)
}

/// What only `zpoly scop` adds to a report.
#[derive(Clone, Copy, Default)]
pub struct Extras<'a> {
    /// The loops of the file that are in no SCoP, for the JSON.
    pub skipped: &'a [Skipped],
    pub cache: Option<&'a CacheModel>,
}

pub fn scop_report_with(file: &str, scop: &Scop, Extras { skipped, cache }: Extras, style: Style) -> Result<String> {
    let mut findings = Findings::of(scop)?;
    if let (Some(cache), Ok(costs)) = (cache, &mut findings.costs) {
        costs.add_misses(scop, cache)?;
    }
    match style.format {
        Format::Json => Ok(json::on_one_line(&findings.json(file, skipped)?)),
        Format::Csv => {
            let facts = [file, &scop.name, scop.function.as_deref().unwrap_or_default(), &scop.context.text];
            let mut sheets =
                vec![Sheet::new(["file", "name", "function", "context"], vec![facts.map(Cell::from).into()])];
            sheets.extend(findings.sheets()?);
            sheet::as_csv(&sheets)
        }
        _ => {
            let heading = printable(&format!("{file}: {}\nContext: {}", summary(scop), scop.context.text));
            Ok(format!("{heading}\n\n{}", sheet::as_text(&findings.sheets()?, style)))
        }
    }
}

/// A part of the report, or why there is none.
pub(super) type Finding<T> = std::result::Result<T, String>;

pub(super) fn unless_refused<T>(outcome: Result<T>) -> Result<Finding<T>> {
    match outcome {
        Err(stop @ Error::Stopped(_)) => Err(stop),
        outcome => Ok(outcome.map_err(|refusal| refusal.to_string())),
    }
}

/// The loops of a SCoP, and its dependences along them.
pub struct Nest {
    pub loops: Vec<Loop>,
    pub dependences: Vec<Distances>,
}

pub struct Findings<'a> {
    pub scop: &'a Scop,
    /// The parameters for which all this is true, without the constraints of the context.
    pub holds_for: Formula,
    pub nest: Finding<Nest>,
    /// The cells that are read before any write.
    pub live_in: Finding<Union>,
    pub sizes: Sizes,
    pub costs: Finding<Costs>,
    pub simplified: Scop,
}

impl Findings<'_> {
    pub fn of(scop: &Scop) -> Result<Findings<'_>> {
        Ok(Findings {
            scop,
            holds_for: Formula::of(&scop.assumptions()?.gist(&scop.context.value)?.coalesce()?)?,
            nest: unless_refused(
                scop.distances().and_then(|dependences| Ok(Nest { dependences, loops: scop.loops()? })),
            )?,
            live_in: unless_refused(scop.live_in().and_then(|cells| cells.gist(&scop.context.value)?.coalesce()))?,
            sizes: scop.sizes()?,
            costs: unless_refused(Costs::of(scop))?,
            simplified: scop.simplified()?,
        })
    }

    pub fn sheets(&self) -> Result<Vec<Sheet>> {
        let mut sheets = Vec::from_iter(self.scop.source().map(|source| source_text(self.scop, source)));
        sheets.extend([self.statements(), self.arrays(), accesses(self.scop)]);
        match &self.nest {
            Ok(Nest { loops, dependences }) => sheets.extend([
                section(
                    "Dependences",
                    ["kind", "array", "source -> sink", "distances"],
                    dependences.iter().map(dependence_row).collect(),
                ),
                section(
                    "Loops",
                    [if self.scop.source().is_some() { "loop" } else { "time" }, "statements", "iterations"],
                    loops.iter().map(|around| self.loop_row(around)).collect(),
                ),
            ]),
            Err(cause) => sheets.push(missing("Dependences and loops", cause)),
        }
        match &self.costs {
            Ok(costs) => sheets.extend(costs.sheets(self.scop)),
            Err(cause) => sheets.push(missing("Nests", cause)),
        }
        sheets.push(match &self.live_in {
            Ok(cells) => {
                let rows = cells
                    .parts()
                    .iter()
                    .map(|part| Ok(vec![Cell::inside_braces(&self.text(part)?).one_piece_a_line()]));
                section("Read before any write", ["cells"], rows.collect::<Result<_>>()?)
            }
            Err(cause) => missing("Read before any write", cause),
        });
        match self.scop.source() {
            Some(source) => sheets.push(section("Assumed", ["condition", "otherwise"], assumption_rows(source)?)),
            None => sheets.extend(self.polly_assumptions()?.into_iter().chain([removals(&self.simplified)])),
        }
        Ok(sheets)
    }

    /// What a dump says about the parameters for which it is right, if it excludes any.
    fn polly_assumptions(&self) -> Result<Option<Sheet>> {
        if self.scop.context.value.is_subset(&self.holds_for.value)? {
            return Ok(None);
        }
        let record = self.scop.polly_record();
        let sets = [
            ("assumed context", record.assumed_context.as_ref()),
            ("invalid context", record.invalid_context.as_ref()),
            ("so this report holds for", Some(&self.holds_for)),
        ];
        let row = |(what, set): (&str, Option<&Formula>)| Some(vec![what.into(), set?.text.as_str().into()]);
        Ok(Some(section("Assumed", ["what", "parameters"], sets.into_iter().filter_map(row).collect())))
    }

    fn statements(&self) -> Sheet {
        let mut sheet = statements(self.scop);
        sheet.columns.push("instances".into());
        sheet.rows.iter_mut().zip(&self.sizes.instances).for_each(|(row, size)| row.push(size_cell(size)));
        sheet
    }

    pub fn footprints(&self) -> impl Iterator<Item = (&Tuple, &Size)> {
        self.scop.accessed_arrays().into_iter().zip(&self.sizes.footprints)
    }

    fn arrays(&self) -> Sheet {
        let row = |(array, size): (&Tuple, &Size)| {
            let shape = match self.scop.declaration(array) {
                Some(declared) => format!("{}[{}]", declared.element, declared.sizes.join("][")),
                None if array.len() == 0 => "scalar".into(),
                None => "[*]".repeat(array.len()),
            };
            vec![name_of(array).into(), shape.into(), size_cell(size)]
        };
        section("Arrays", ["array", "type", "cells touched"], self.footprints().map(row).collect())
    }

    fn loop_row(&self, around: &Loop) -> Vec<Cell> {
        let verdict = match around.carriers.join(", ") {
            _ if !around.private.is_empty() => format!("parallel, with a private {}", around.private.join(", ")),
            _ if around.is_parallel() => "parallel".into(),
            arrays if arrays.is_empty() => format!("on one thread: {}", around.obstacle.as_deref().unwrap_or_default()),
            arrays if around.is_reduction => format!("parallel but for the reduction on {arrays}"),
            arrays => format!("in order, because of {arrays}"),
        };
        let statements: Vec<_> = around.statements.iter().map(name_of).collect();
        let name = self
            .scop
            .source()
            .zip(around.source)
            .map_or(format!("t{}", around.level), |(source, own)| loop_name(source, own));
        vec![("· ".repeat(around.depth) + &name).into(), statements.join(", ").into(), verdict.into()]
    }

    pub fn text(&self, part: &Relation) -> Result<String> {
        Ok(Formula::of(&self.scop.union([part.clone()]))?.text)
    }
}

pub(super) fn section<const N: usize>(title: &str, columns: [&str; N], rows: Vec<Vec<Cell>>) -> Sheet {
    let title = if rows.is_empty() { format!("{title}: none") } else { title.into() };
    Sheet::new(columns, rows).titled(title)
}

pub(super) fn missing(title: &str, cause: &str) -> Sheet {
    Sheet::new([format!("{title}: {cause}")], Vec::new()).titled(format!("{title}: {cause}"))
}

pub(super) fn size_text(size: &Size) -> Option<String> {
    let mut text = String::new();
    write_function(&mut text, size.as_ref()?);
    Some(text)
}

pub(super) fn size_cell(size: &Size) -> Cell {
    match size_text(size).map(|text| Cell::inside_braces(&text)) {
        None => "not counted".into(),
        Some(Cell::Empty) => "0".into(),
        Some(pieces) => pieces.one_piece_a_line(),
    }
}

fn dependence_row(dependence: &Distances) -> Vec<Cell> {
    let vectors = dependence.vectors.iter().filter(|vector| !vector.is_empty());
    let vectors =
        vectors.map(|vector| format!("({})", vector.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")));
    let (ends, vectors) = (dependence.statements().join(" -> "), vectors.collect::<Vec<_>>().join(" "));
    [dependence.kind.name(), name_of(&dependence.array), &ends, &vectors].map(Cell::from).into()
}
