//! Skewed loops for a group whose own loops may not be interchanged.

use zpoly_loops::schedule::outer_band;
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};

use super::group::{Axis, Group};

/// The polls that the search for a skewed band may take.
const SEARCH: u64 = 200_000;
/// A loop with a larger coefficient would skew a tile by more than its thickness.
const STEEPEST: i64 = 8;

/// A permutable band from the scheduler, less the loops that are fixed or have large coefficients.
pub fn skewed_band(group: &Group) -> Result<Vec<Axis>> {
    let band = budget::attempt(SEARCH, || outer_band(&group.instances(), &group.dependences()))?.unwrap_or_default();
    let axis = |level: usize| {
        let form = |tuple| band.iter().find(|(own, _)| own == tuple)?.1.get(level).cloned();
        let forms = group.members.iter().map(|member| form(&member.statement.tuple)).collect::<Option<Vec<Row>>>()?;
        Some(Axis { forms, size: Int::ONE, original: None })
    };
    let is_plain = |axis: &Axis| {
        axis.forms.iter().all(|form| form.magnitude() <= STEEPEST)
            && (0..group.members.len()).any(|member| !group.counters(axis, member).is_empty())
    };
    Ok((0..).map_while(axis).filter(is_plain).collect())
}
