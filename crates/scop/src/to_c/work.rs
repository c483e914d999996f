//! How much one run of a loop has to do, to tell whether threads are worth starting.

use zpoly_loops::codegen::program::{AstNode, Program, Sum, Term};
use zpoly_loops::transform::TreeLoop;
use zpoly_notation::c::{Expression, Infix};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Space};

use super::names::Names;
use crate::dependences::TimedPairs;
use crate::machine::WORTH_THREADS;

/// A test of the parameters that one run of `place` has enough instances; `None` if it does not depend on them.
/// Those of the deepest statement are counted, by the box around them.
pub fn test_for_threads(place: &TreeLoop, names: &Names) -> Result<Option<Expression>> {
    let Some(statement) = place.statements().max_by_key(|statement| statement.len()) else { return Ok(None) };
    let params = place.times.params();
    let all = Relation::universe(Space::map(statement.clone(), statement.clone()), params.len());
    let TimedPairs { sets, gaps, .. } = TimedPairs::new(&all, &place.times)?;
    let Some(mut pairs) = sets.into_iter().next() else { return Ok(None) };
    gaps[..place.depth].iter().for_each(|gap| pairs.add_equality(gap.clone()));
    let mut extents = Vec::new();
    for (first, second) in all.inputs().zip(all.outputs()) {
        extents.extend(extent(&pairs, params.len(), Row::var(second) - Row::var(first))?);
    }
    if extents.iter().all(|extent| extent.terms.is_empty()) {
        return Ok(None);
    }
    let body = vec![AstNode::Call { name: None, arguments: extents.clone() }];
    let vocabulary = names.vocabulary(&Program { params: params.clone(), body })?;
    // A product in `double` cannot overflow.
    let factors = extents.iter().map(|extent| vocabulary.value(extent));
    let instances = factors.fold(Expression::word("1.0"), |left, right| left.infix(Infix::Times, right));
    Ok(Some(instances.infix(Infix::Greater, Expression::number(WORTH_THREADS))))
}

/// One more than an upper bound of `gap` on `pairs`, in the parameters. `None` if it is 1 or unknown.
fn extent(pairs: &Conjunct, params: usize, gap: Row) -> Result<Option<Sum>> {
    let dims = pairs.dims();
    let mut gaps = pairs.embedded(dims + 1, |dim| dim);
    gaps.add_equality(Row::var(dims) - gap);
    let Some(gaps) = gaps.project_out(params..dims).relaxed()? else { return Ok(None) };
    let bounds = gaps.system().half_spaces().filter(|row| row.last() == Some(params) && row.sign(params) < 0);
    let (constants, others): (Vec<Row>, Vec<Row>) = bounds.partition(|row| !row.uses_any(0..params));
    let limit = |row: &Row| {
        let (mut row, terms) = (row.clone(), row.terms().filter(|(column, _)| *column < params));
        let divisor = -row.take(params);
        let sum = Sum {
            terms: terms.map(|(column, factor)| (factor, Term::Parameter(column))).collect(),
            constant: row.offset() + &divisor,
        };
        match divisor.is_one() {
            true => sum,
            false if sum.terms.is_empty() => sum.constant.div_floor(&divisor).into(),
            false => Term::Quotient(sum, divisor).into(),
        }
    };
    let constant = constants.iter().map(limit).min_by_key(|sum| sum.constant.clone());
    let other = others.iter().min_by_key(|row| (row.columns().count(), row.magnitude(), row.offset())).map(limit);
    Ok(match (constant, other) {
        (Some(constant), _) if constant.constant <= Int::ONE => None,
        // A bound this large is only the range of a type.
        (Some(constant), Some(other)) if constant.constant < WORTH_THREADS => {
            Some(Term::Min(vec![constant, other]).into())
        }
        (constant, other) => other.or(constant),
    })
}
