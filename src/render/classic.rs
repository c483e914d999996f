//! The notations of the Omega calculator and of PolyLib. Both hold one space, without its names,
//! and have existential variables in place of floors.

use std::fmt::Write;

use zpoly_notation::print::constraint::{arrange, write_conjunction};
use zpoly_notation::print::names::{Columns, Names};
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Name, Relation, Union};
use zpoly_sets::sorting::Sorting;

use super::style::{Format, only_part};

/// Constraints on the dimensions and on `locals` existential variables after them.
struct Matrix {
    locals: usize,
    equalities: Vec<Row>,
    inequalities: Vec<Row>,
}

impl Matrix {
    fn of(set: &Conjunct) -> Matrix {
        let mut inequalities = set.inequalities().to_vec();
        for (column, floor) in set.floor_columns() {
            // A stride, or a bound on the remainder, may imply a half of the floor's definition.
            let is_implied = |half: &Row| {
                let is_slack = |slack: Row| slack.is_constant() && !slack.offset().is_negative();
                set.equalities().iter().any(|row| is_slack(half - row) || is_slack(half + row))
                    || set.inequalities().iter().any(|row| is_slack(half - row))
            };
            inequalities.extend(floor.definition(column).into_iter().filter(|half| !is_implied(half)));
        }
        inequalities.order_by_key(Row::last);
        Matrix { locals: set.width() - set.dims(), equalities: set.equalities().to_vec(), inequalities }
    }

    /// An empty set is written as one false constraint, so that its dimensions are not lost.
    fn contradiction() -> Matrix {
        Matrix { locals: 0, equalities: vec![Row::constant(Int::ONE)], inequalities: Vec::new() }
    }
}

/// Writes the constraints as they stand.
pub fn written(union: &Union, format: Format) -> Result<String> {
    let part = &*only_part(union, format)?;
    let mut matrices: Vec<Matrix> = part.disjuncts().iter().map(Matrix::of).collect();
    if matrices.is_empty() {
        matrices.push(Matrix::contradiction());
    }
    if format == Format::Omega {
        return Ok(omega(union.params(), part, &matrices));
    }
    // Under the short header, an existential variable would be read as a dimension.
    polylib(part, &matrices, format == Format::ExtPolylib || matrices.iter().any(|matrix| matrix.locals > 0))
}

fn omega(params: &[Name], part: &Relation, matrices: &[Matrix]) -> String {
    let names = Names::new(params, part.space());
    let columns = Columns { names: &names, floors: &[] };
    let sides = part.space().input().map(|_| part.inputs()).into_iter().chain([part.outputs()]);
    let tuples = sides.map(|side| format!("[{}]", side.map(|column| names.get(column)).collect::<Vec<_>>().join(", ")));
    let tuples = tuples.collect::<Vec<_>>().join(" -> ");
    let disjunct = |matrix: &Matrix| {
        let mut condition = String::from(if part.disjuncts().is_empty() { "1 = 0" } else { "" });
        write_conjunction(&mut condition, columns, &arrange(columns, &matrix.equalities, &matrix.inequalities));
        format!("{{ {tuples}{}{condition} }}", if condition.is_empty() { "" } else { " : " })
    };
    matrices.iter().map(disjunct).collect::<Vec<_>>().join(" union ")
}

fn polylib(part: &Relation, matrices: &[Matrix], has_long_header: bool) -> Result<String> {
    let mut out = format!("{}\n", matrices.len());
    for Matrix { locals, equalities, inequalities } in matrices {
        budget::check()?;
        let _ = write!(out, "\n{} {}", equalities.len() + inequalities.len(), part.dims() + locals + 2);
        if has_long_header {
            let _ = write!(out, " {} {} {locals} {}", part.outputs().len(), part.inputs().len(), part.params().len());
        }
        let order = part.outputs().chain(part.inputs()).chain(part.dims()..part.dims() + locals).chain(part.params());
        for (flag, rows) in [("\n0", equalities), ("\n1", inequalities)] {
            for row in rows {
                out.push_str(flag);
                for entry in order.clone().map(|column| row.get(column)).chain([row.offset()]) {
                    let _ = write!(out, " {:>5}", entry.to_string());
                }
            }
        }
        out.push('\n');
    }
    Ok(out)
}
