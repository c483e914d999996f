//! What a report says of a SCoP from C, in the terms of its source.

use serde_json::{Value as Json, json};
use zpoly_scop::source::{Assumption, Source};
use zpoly_scop::{Formula, Scop};
use zpoly_sets::error::Result;

use crate::render::{Cell, Sheet};

/// The line and the text of each statement.
pub fn source_text(scop: &Scop, source: &Source) -> Sheet {
    let statements =
        scop.statements.iter().zip(&source.statements).filter(|(statement, _)| statement.removal.is_none());
    let rows = statements.map(|(statement, written)| {
        let on_one_line = written.text.split_whitespace().collect::<Vec<_>>().join(" ");
        vec![statement.name.as_str().into(), written.line.to_string().into(), on_one_line.into()]
    });
    Sheet::new(["statement", "line", "text"], rows.collect()).titled("Source")
}

/// Such as `i, line 12`.
pub fn loop_name(source: &Source, number: usize) -> String {
    let around = &source.loops[number];
    format!("{}, line {}", source.variables[around.counter].c_name, around.line)
}

/// What the model relies on, each with what would happen otherwise.
pub fn assumption_rows(source: &Source) -> Result<Vec<Vec<Cell>>> {
    let row = |assumption: &Assumption| {
        let condition = Cell::inside_braces(&Formula::of(&assumption.condition)?.text).text();
        Ok(vec![condition.trim_start_matches([':', ' ']).into(), assumption.reason.as_str().into()])
    };
    let mut rows = source.assumptions.iter().map(row).collect::<Result<Vec<Vec<Cell>>>>()?;
    for [first, second] in overlaps(source) {
        rows.push(vec![format!("{first} and {second} do not overlap").into(), "there are more dependences".into()]);
    }
    let premises = source.premises.iter().map(|premise| premise.words.replace('`', ""));
    rows.extend(premises.map(|words| vec![words.into(), "the model may be another".into()]));
    Ok(rows)
}

fn overlaps(source: &Source) -> impl Iterator<Item = [&str; 2]> {
    source.overlaps.iter().map(|&(first, second)| [first, second].map(|it| source.variables[it].name.as_str()))
}

/// Adds the lines, the texts and the assumptions to the JSON `report`. `loops` are the source's loops
/// that those of the report stand for.
pub fn add_to_json(report: &mut Json, scop: &Scop, source: &Source, loops: &[Option<usize>]) -> Result<()> {
    let live = scop.statements.iter().zip(&source.statements).filter(|(statement, _)| statement.removal.is_none());
    for (position, (_, written)) in live.enumerate() {
        report["statements"][position]["line"] = json!(written.line);
        report["statements"][position]["text"] = json!(written.text);
    }
    for (position, number) in loops.iter().enumerate() {
        let around = number.map(|number| &source.loops[number]);
        report["loops"][position]["counter"] = json!(around.map(|around| &source.variables[around.counter].c_name));
        report["loops"][position]["line"] = json!(around.map(|around| around.line));
    }
    let assumption =
        |it: &Assumption| Ok(json!({ "condition": Formula::of(&it.condition)?.text, "otherwise": it.reason }));
    report["assumptions"] = source.assumptions.iter().map(assumption).collect::<Result<_>>()?;
    report["premises"] = source.premises.iter().map(|premise| json!(premise.words.replace('`', ""))).collect();
    report["may_overlap"] = overlaps(source).map(|pair| json!(pair)).collect();
    Ok(())
}
