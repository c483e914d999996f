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

use crate::sections::{Section, Triplet, Verdict};

/// The target, then the sources.
pub fn sections(verdict: &Verdict) -> impl Iterator<Item = &Section> {
    [&verdict.assignment.target].into_iter().chain(&verdict.assignment.sources)
}

/// The extent of each dimension of `section`.
pub fn extents(verdict: &Verdict, section: &Section, spelling: Spelling) -> Vec<String> {
    let unknowns: Vec<Name> = verdict.assignment.unknowns.iter().map(|unknown| unknown.name.clone()).collect();
    let space = Space::params();
    let names = Names::new(&unknowns, &space);
    section.ranges().map(|triplet| extent(triplet, &names, spelling)).collect()
}

/// `max(0, floor((limit - first + step)/step))`, as far worked out as it can be.
fn extent(triplet: &Triplet, names: &Names, spelling: Spelling) -> String {
    let step = triplet.step.abs();
    let mut count = &triplet.span() + &step;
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

/// Each question, with its answer. All but the first take for granted that the shapes conform.
pub fn answers(verdict: &Verdict, spelling: Spelling) -> Result<Vec<(String, String)>> {
    let condition = |values, context| condition(values, context, spelling);
    let mut answers = vec![("shapes conform".into(), condition(&verdict.conforming, &verdict.possible)?)];
    if verdict.conforming.is_empty()? {
        return Ok(answers);
    }
    if verdict.assignment.may_reallocate {
        answers.push(("array is reallocated".into(), condition(&verdict.reallocated, &verdict.conforming)?));
    }
    let loops = [
        ("forward loop is safe", &verdict.forward),
        ("reversed loop is safe", &verdict.reversed),
        ("temporary is needed", &verdict.temporary),
    ];
    for (question, values) in loops {
        answers.push((question.into(), condition(values, &verdict.conforming)?));
    }
    for (dimensions, values) in &verdict.mixed {
        let numbers: Vec<String> = dimensions.iter().map(|dimension| (dimension + 1).to_string()).collect();
        let loops = if numbers.len() == 1 { "loop" } else { "loops" };
        let question = format!("or reverse only {loops} {}", numbers.join(", "));
        answers.push((question, condition(values, &verdict.conforming)?));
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
    let shape = |section: &Section| match &extents(verdict, section, spelling)[..] {
        [] => "one element".into(),
        [only] => format!("extent {only}"),
        several => format!("extents {}", several.join(" by ")),
    };
    let mut lines: Vec<_> = sections(verdict).map(|section| (section.text.clone(), shape(section))).collect();
    lines.extend(answers(verdict, spelling)?);
    let width = lines.iter().map(|(left, _)| left.len().min(40)).max().unwrap_or(0);
    *out += &lines.iter().map(|(left, right)| format!("{left:width$}  {right}")).collect::<Vec<_>>().join("\n");
    Ok(())
}
