//! The verdict on an assignment, in words.

use zpoly_notation::print::atoms::Atoms;
use zpoly_notation::print::clauses;
use zpoly_notation::print::dialect::{Dialect, Speller};
use zpoly_notation::print::names::{Columns, Names};
use zpoly_notation::readable::chains::Numbers;
use zpoly_notation::readable::{self, Spelling};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Floor, Name, Space, Union};

use crate::model::{Extent, LoopName, Operand};
use crate::sections::Verdict;

/// The extent of each dimension of `operand`.
pub fn extents(verdict: &Verdict, operand: &Operand, spelling: Spelling) -> Vec<String> {
    let unknowns: Vec<Name> = verdict.assignment.unknowns.iter().map(|unknown| unknown.name.clone()).collect();
    let space = Space::params();
    let names = Names::new(&unknowns, &space);
    operand.shape.iter().map(|it| extent(it, &names, spelling)).collect()
}

/// `max(0, floor((limit - first + step)/step))`, as far worked out as it can be.
fn extent(extent: &Extent, names: &Names, spelling: Spelling) -> String {
    let step = extent.step.clone();
    let mut count = &extent.span + &step;
    if count.is_constant() {
        return count.offset().div_floor(&step).max(Int::ZERO).to_string();
    }
    let mut floors = Vec::new();
    if count.content().is_multiple_of(&step) {
        count.divide(&step);
    } else {
        floors.push(Floor { numerator: count, denominator: step });
        count = Row::var(names.dims());
    }
    let mut text = String::new();
    match spelling {
        Spelling::Isl => Columns { names, floors: &floors }.write_affine(&mut text, &count),
        Spelling::Readable => {
            text =
                Speller { names, atoms: &Atoms::new(names.dims(), &floors, 0), dialect: Dialect::Readable }.sum(&count);
        }
    }
    format!("max(0, {text})")
}

/// Each question, with its answer. Those on loops take for granted that Fortran allows the statement.
pub fn answers(verdict: &Verdict, spelling: Spelling) -> Result<Vec<(String, String)>> {
    let condition = |values, context| condition(values, context, spelling);
    let mut answers = vec![("shapes conform".into(), condition(&verdict.conforming, &verdict.possible)?)];
    if verdict.conforming.is_empty()? {
        return Ok(answers);
    }
    if !verdict.repeated.is_empty()? {
        answers.push(("element is assigned twice".into(), condition(&verdict.repeated, &verdict.conforming)?));
    }
    if verdict.assignment.may_reallocate() {
        answers.push(("array is reallocated".into(), condition(&verdict.reallocated, &verdict.valid)?));
    }
    let loops = [
        ("forward loop is safe", &verdict.forward),
        ("reversed loop is safe", &verdict.reversed),
        ("temporary is needed", &verdict.temporary),
    ];
    for (question, values) in loops {
        answers.push((question.into(), condition(values, &verdict.valid)?));
    }
    for (backwards, values) in &verdict.mixed {
        let name = |name: &LoopName| match name {
            LoopName::Dimension(number) => number.to_string(),
            LoopName::Index(index) => index.clone(),
        };
        let names: Vec<String> = backwards.iter().map(name).collect();
        let loops = if names.len() == 1 { "loop" } else { "loops" };
        let question = format!("or reverse only {loops} {}", names.join(", "));
        answers.push((question, condition(values, &verdict.valid)?));
    }
    if let Some(values) = &verdict.separate {
        answers.push(("or use separate loops".into(), condition(values, &verdict.valid)?));
    }
    if !verdict.data.is_empty() {
        answers.push(("data decides".into(), format!("safe means safe for any `{}`", verdict.data.join("` and `"))));
    }
    Ok(answers)
}

/// `never`, `always` or `when n <= 2`, for a part of `context`.
fn condition(values: &Union, context: &Union, spelling: Spelling) -> Result<String> {
    if values.is_empty()? {
        return Ok("never".into());
    }
    if context.is_subset(values)? {
        return Ok("always".into());
    }
    let values = values.gist(context)?.simplify()?.normal_form()?;
    let space = Space::params();
    let (names, disjuncts) = (Names::new(values.params(), &space), values.disjuncts_in(&space));
    if spelling == Spelling::Readable {
        let condition = readable::condition::condition(disjuncts, &names, Numbers::Integers)?;
        return Ok(condition.map_or("always".into(), |condition| format!("when {condition}")));
    }
    let mut text = String::new();
    for clause in clauses(values.params().len(), disjuncts) {
        clause.write_condition(&mut text, &names);
    }
    Ok(text.replacen(" : ", "when ", 1))
}

/// The extents and the answers, in two columns.
pub fn write(out: &mut String, verdict: &Verdict, spelling: Spelling) -> Result<()> {
    let shape = |operand: &Operand| match &extents(verdict, operand, spelling)[..] {
        [] => "one element".into(),
        [only] => format!("extent {only}"),
        several => format!("extents {}", several.join(" by ")),
    };
    let mut lines: Vec<_> = verdict.assignment.operands.iter().map(|it| (it.text.clone(), shape(it))).collect();
    lines.extend(answers(verdict, spelling)?);
    let width = lines.iter().map(|(left, _)| left.len().min(40)).max().unwrap_or(0);
    *out += &lines.iter().map(|(left, right)| format!("{left:width$}  {right}")).collect::<Vec<_>>().join("\n");
    Ok(())
}
