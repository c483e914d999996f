//! Many `!=` on one affine form, as one choice among the stretches between them.
//!
//! Each `!=` is a choice of two. Multiplying `k` of them out meets each with up to `k` stretches,
//! whereas sorting them finds the stretches at once.

use zpoly_sets::num::{Int, Row};
use zpoly_sets::sorting::Sorting;

use super::condition::Condition;

/// Fewer conditions than this are not worth looking through.
const FEWEST: usize = 16;

/// `form <= below or form >= above`, where the form has no constant and ends in a positive term.
struct Gap {
    form: Row,
    below: Int,
    above: Int,
}

impl Gap {
    fn of(condition: &Condition) -> Option<Gap> {
        let Condition::Any(branches) = condition else { return None };
        let [Condition::NonNegative(a), Condition::NonNegative(b)] = &branches[..] else { return None };
        let (upper, lower) = if a.sign(a.last()?) < 0 { (a, b) } else { (b, a) };
        a.is_opposite(b).then(|| Gap { form: lower.linear(), below: upper.offset(), above: -lower.offset() })
    }
}

/// Joins the gaps among the conditions from `start` on. Their conjunction keeps its meaning.
pub fn join_gaps(conditions: &mut Vec<Condition>, start: usize) {
    if conditions.len() - start < FEWEST {
        return;
    }
    let mut gaps = Vec::new();
    for condition in conditions.split_off(start) {
        match Gap::of(&condition) {
            Some(gap) => gaps.push(gap),
            None => conditions.push(condition),
        }
    }
    gaps.order_by(|a, b| (&a.form, &a.below).cmp(&(&b.form, &b.below)));
    conditions.extend(gaps.chunk_by(|a, b| a.form == b.form).map(stretches));
}

/// Where a form avoids all of its gaps, which come in rising order.
fn stretches(gaps: &[Gap]) -> Condition {
    let form = &gaps[0].form;
    let from = |start: Option<&Int>| start.map_or(Condition::TRUE, |start| Condition::NonNegative(form - start));
    let (mut branches, mut start) = (Vec::new(), None);
    for gap in gaps {
        branches.push(from(start).and(Condition::NonNegative(-(form - &gap.below))));
        start = start.max(Some(&gap.above));
    }
    branches.push(from(start));
    Condition::Any(branches)
}
