//! A single-valued map as index expressions, which is how C and MLIR hold one.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::{Case, Conjunct, Relation, Union, normal_form};
use zpoly_sets::solve::FunctionPiece;

use super::readable::definitions::graph;

/// Pieces that cover `map` and do not overlap.
pub fn pieces(map: &Relation) -> Result<Vec<FunctionPiece>> {
    let sets = normal_form(map.disjuncts())?;
    if let [only] = &sets[..] {
        if let Some(Case { domain, formulas }) = Case::of_layout(only, map.outputs().start)? {
            return Ok(of_cases(&[Case { domain: normal_form(&domain)?, formulas }]));
        } else if let Some(piece) = as_written(map, only)? {
            return Ok(vec![piece]);
        }
    }
    let whole = Union::new((0..map.params().len()).map(|it| format!("p{it}").into()).collect(), vec![map.clone()]);
    if !whole.is_single_valued()? {
        return Err(Error::invalid("the map gives some input several outputs, so it has no index expressions")
            .with_help("`lexmin M` picks one of them, and `wrap M` is the set of all pairs"));
    }
    Ok(of_cases(&Case::all_of(map)?))
}

/// One piece for each disjunct of each case.
pub fn of_cases(cases: &[Case]) -> Vec<FunctionPiece> {
    cases.iter().flat_map(|case| case.domain.iter().map(|set| case.formulas.on(set))).collect()
}

/// The one piece, if the constraints spell out each output.
fn as_written(map: &Relation, set: &Conjunct) -> Result<Option<FunctionPiece>> {
    let found = graph(set, map.outputs().start, map.outputs())?;
    let values: Option<Vec<_>> = found.values[map.outputs()].iter().cloned().collect();
    let domain = found.condition.project_out(map.outputs()).simplified().filter(|domain| domain.existentials() == 0);
    let (Some(values), Some(mut domain)) = (values, domain) else { return Ok(None) };
    let columns = domain.import_floors(&found.columns, |dim| dim);
    let values = values.iter().map(|value| value.remap(|column| columns[column])).collect();
    Ok(Some(FunctionPiece { domain, values }))
}
