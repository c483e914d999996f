mod arrays;
mod constructs;
mod gfortran;
mod rearrangements;
mod refusals;
mod reports;
mod simulation;
mod statements;

use expect_test::Expect;
use zpoly_notation::readable::Spelling;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Space, Union, is_subset};

use super::read_assignment;
use crate::report;
use crate::sections::Verdict;

fn judge(text: &str) -> zpoly_sets::error::Result<Verdict> {
    read_assignment(text)?.judge()
}

/// Whether `values` holds these values of the parameters `n` and `m`.
fn holds(values: &Union, n: i64, m: i64) -> bool {
    let point = values.params().iter().map(|name| Int::from(if &**name == "m" { m } else { n }));
    let point = Conjunct::of_point(values.params().len(), &Row::from_coefficients(point));
    is_subset(&[point], values.disjuncts_in(&Space::params())).unwrap()
}

/// Compares the reports or errors with a snapshot.
#[track_caller]
fn check(assignments: &[&str], expected: Expect) {
    let mut out = String::new();
    for text in assignments {
        out += &format!("> {text}\n");
        if let Err(error) = judge(text).and_then(|verdict| report::write(&mut out, &verdict, Spelling::Isl)) {
            out += &[error.to_string()].into_iter().chain(error.help().map(Into::into)).collect::<Vec<_>>().join("\n");
        }
        out.push('\n');
    }
    expected.assert_eq(&out);
}
