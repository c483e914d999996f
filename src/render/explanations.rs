//! Explanations at a terminal, as a table, as LaTeX and as JSON.

use serde_json::{Value as Json, json};
use zpoly_proofs::{Explanation, Line, Proof, Step};
use zpoly_sets::error::Result;
use zpoly_sets::num::Int;

use super::{Cell, Detail, Format, Object, Sheet, Show, counted, json, latex};

/// A terminal gets no more lines.
const MOST_LINES: usize = 120;

/// The text for a terminal of this `width`. A long one loses its middle, so that the verdict stays.
pub fn at_a_glance(explanation: &Explanation, width: usize) -> String {
    let mut lines = explanation.text_lines(width);
    if lines.len() > MOST_LINES {
        let (start, end) = (MOST_LINES - 3, lines.len() - 1);
        let note =
            format!("... and {}; `--format json`, a pipe or `write` gives them all", counted(end - start, "more line"));
        lines.splice(start..end, [note]);
    }
    lines.join("\n")
}

impl Show for Explanation {
    fn sheets(&self, _: Detail) -> Result<Vec<Sheet>> {
        let row = |line: &Line| {
            let formula = "  ".repeat(line.depth) + line.formula.text();
            vec![
                line.number.map_or(Cell::Empty, |it| Cell::Integer(it.into())),
                formula.into(),
                line.remark.text().into(),
            ]
        };
        let rows = self.lines.iter().filter(|line| **line != Line::default()).map(row);
        Ok(vec![Sheet::new(["step", "constraint", "reason"], rows.collect())])
    }

    fn describe(&self, object: &mut Object) -> Result<()> {
        let values = |point: &Vec<(String, Int)>| {
            Object::from_iter(point.iter().map(|(name, it)| (name.clone(), json::integer(it))))
        };
        object.insert("verdict".into(), self.verdict.into());
        object.insert("cases".into(), self.cases.iter().map(case).collect());
        object.insert("witness".into(), self.witness.as_ref().map(values).into());
        Ok(())
    }

    /// One array for each run of numbered lines, in an array with the sentences.
    fn written(&self, format: Format) -> Result<Option<String>> {
        let array = |columns: &str, rows: Vec<String>| {
            format!("\\begin{{array}}{{{columns}}}\n{}\n\\end{{array}}", rows.join(" \\\\\n"))
        };
        let step = |line: &Line| {
            let (formula, remark) = (latex::typeset(line.formula.whole()), latex::typeset(line.remark.whole()));
            format!("{} & {}{formula} & \\quad {remark}", line.label(), "\\quad ".repeat(line.depth))
        };
        let mut rows = Vec::new();
        for block in self.lines.chunk_by(|a, b| !a.is_sentence() && !b.is_sentence()) {
            rows.push(match block {
                [only] if only.is_sentence() => format!("{{}}{}", latex::typeset(only.remark.whole())),
                _ => array("rll", block.iter().map(step).collect()),
            });
        }
        Ok((format == Format::Latex).then(|| array("l", rows)))
    }
}

fn case(proof: &Proof) -> Json {
    let given: Json = proof.given.iter().map(|entries| row(entries)).collect();
    json!({ "variables": proof.variables, "given": given, "steps": steps(&proof.steps) })
}

fn steps(list: &[Step]) -> Json {
    let step = |step: &Step| match step {
        Step::Sum(terms) => {
            json!({ "sum": terms.iter().map(|(at, factor)| json!([at, json::integer(factor)])).collect::<Json>() })
        }
        Step::Split { row: entries, then, otherwise } => {
            json!({ "split": row(entries), "then": steps(then), "else": steps(otherwise) })
        }
    };
    list.iter().map(step).collect()
}

fn row(entries: &[Int]) -> Json {
    entries.iter().map(json::integer).collect()
}
