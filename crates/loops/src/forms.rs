//! Between maps and the affine forms that they stand for.
//!
//! A form is a [`Row`] over the parameters and the coordinates of one statement.

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Space, Tuple, Union};
use zpoly_sets::solve::Context;

use super::tree::time;

/// The form that gives output number `output` of `map`, if one equality states it for all disjuncts.
pub fn affine_form(map: &Relation, output: usize) -> Option<Row> {
    let mut forms = map.disjuncts().iter().map(|set| stated_form(map, set, output));
    let form = forms.next()??;
    forms.all(|other| other.as_ref() == Some(&form)).then_some(form)
}

/// As [`affine_form`], but the disjuncts may state the form in different ways: both pieces of
/// `S[i] -> [i] : i < n; S[0] -> [0] : n <= 0` have the form `i`.
pub fn form_of_pieces(map: &Relation, output: usize) -> Result<Option<Row>> {
    if let Some(form) = affine_form(map, output) {
        return Ok(Some(form));
    }
    let mut pieces = Vec::new();
    for set in map.disjuncts() {
        pieces.extend(Context::new(set)?);
    }
    let stated = map.disjuncts().iter().filter_map(|set| stated_form(map, set, output));
    'candidates: for form in stated.chain(map.inputs().map(Row::var)) {
        let difference = Row::var(map.outputs().start + output) - &form;
        for piece in &mut pieces {
            if !(piece.implies(&difference)? && piece.implies(&-&difference)?) {
                continue 'candidates;
            }
        }
        return Ok(Some(form));
    }
    Ok(None)
}

/// The form that an equality of `set`, which is a disjunct of `map`, gives to an output.
fn stated_form(map: &Relation, set: &Conjunct, output: usize) -> Option<Row> {
    let (first, column) = (map.outputs().start, map.outputs().start + output);
    let defines = |row: &&Row| row.last() == Some(column) && row.get(column).is_one() && !row.uses_any(first..column);
    set.equalities().iter().find(defines).map(|row| Row::var(column) - row)
}

/// The map from `input` to `[value]`. `value` may add floors to the set that it is given.
pub fn function(params: usize, input: &Tuple, value: impl FnOnce(&mut Conjunct) -> Row) -> Relation {
    let output = params + input.len();
    let mut pairs = Conjunct::universe(output + 1);
    let value = value(&mut pairs);
    pairs.add_equality(Row::var(output) - value);
    Relation::new(Space::map(input.clone(), time(1)), params, pairs.simplified().into_iter().collect())
}

/// The map from time vectors of this length to `[floor(form / divisor)]`.
pub fn on_times(length: usize, form: Row, divisor: &Int) -> Union {
    Union::new([].into(), vec![function(0, &time(length), |pairs| pairs.floor_of(form, divisor.clone()))])
}

/// The map that gives only the coordinate at `position` of `times`.
pub fn coordinate(times: &Union, position: usize) -> Union {
    times.filter_map(|part| {
        let (outputs, space) = (part.outputs(), Space::map(part.space().input()?.clone(), time(1)));
        let kept = outputs.start + position;
        Some(part.map_disjuncts(space, |set| set.project_out(kept + 1..outputs.end).project_out(outputs.start..kept)))
    })
}

/// All points of the spaces of `sets`.
pub fn whole_spaces(sets: &Union) -> Union {
    sets.filter_map(|part| Some(Relation::universe(part.space().clone(), part.params().len())))
}
