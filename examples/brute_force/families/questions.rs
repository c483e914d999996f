//! Comparisons, properties of maps, optima and thresholds.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::counting::{count_of, value_at};
use crate::judge::{Element, Fraction, Points, Values};
use crate::operands::{
    Extent, Known, Piece, domain, extremes, filter, literal, map, map_literal, polynomial, range, set, set_literal,
};
use crate::trial::{Trial, Verdict};

/// Each sign, and the outcomes for which it holds. `None` is for sets of which neither holds the other.
pub const SIGNS: [(&str, &[Option<Ordering>]); 6] = [
    ("=", &[Some(Equal)]),
    ("!=", &[Some(Less), Some(Greater), None]),
    ("<", &[Some(Less)]),
    ("<=", &[Some(Less), Some(Equal)]),
    (">", &[Some(Greater)]),
    (">=", &[Some(Greater), Some(Equal)]),
];

/// How two sets compare, from whether each is a subset of the other.
pub fn inclusion(is_subset: bool, is_superset: bool) -> Option<Ordering> {
    (is_subset || is_superset).then(|| is_superset.cmp(&is_subset))
}

/// Random operands would nearly always differ at a glance, so the right one is made from the left.
pub fn comparison(trial: &mut Trial) -> Verdict {
    trial.setting.close();
    trial.setting.limit(2, 3, i64::MAX);
    let (depth, operand) = (trial.rng.usize(..2), trial.pick(&[set, set, map]));
    let (a, other) = (operand(trial, depth), operand(trial, 0));
    let b = match trial.rng.u32(..6) {
        0 => other,
        1 => a.binary("$a + $b", &other, |a, b| a | b),
        2 => a.binary("$a - $b", &other, |a, b| a - b),
        3 => a.binary("($a - $b) + ($b * $a)", &other, |a, _| a.clone()),
        4 => a.binary("coalesce (($a + $b) - ($b - $a))", &other, |a, _| a.clone()),
        _ => a.unary("scan $a", Points::clone),
    };
    let is_subset = |a: &Known<Points>, b: &Known<Points>| a.at.iter().zip(&b.at).all(|(a, b)| a.is_subset(b));
    let (sign, outcomes) = trial.pick(&SIGNS);
    let outcome = inclusion(is_subset(&a, &b), is_subset(&b, &a));
    trial.expect_truth(&format!("{} {sign} {}", a.text, b.text), outcomes.contains(&outcome))
}

pub fn property(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 3, i64::MAX);
    if trial.one_in(3) {
        return function(trial);
    }
    trial.setting.close();
    let depth = trial.rng.usize(..2);
    let verdict = match trial.rng.u32(..6) {
        0 | 1 => set(trial, depth + 1).unary("empty $a", Points::is_empty),
        2 => map(trial, depth).unary("single_valued $a", |a| domain(a).len() == a.len()),
        3 => map(trial, depth).unary("injective $a", |a| range(a).len() == a.len()),
        4 => map(trial, depth).unary("bijective $a", |a| domain(a).len() == a.len() && range(a).len() == a.len()),
        _ => set(trial, 1).binary(
            "bounded (($a cross { [r] : r mod 3 = 1 and r > 0 }) + $b)",
            &set_literal(trial),
            |a, _| a.is_empty(),
        ),
    };
    trial.expect_truth(&verdict.text, verdict.at.iter().all(|&holds| holds))
}

fn function(trial: &mut Trial) -> Verdict {
    let [input, output] = trial.setting.spaces;
    let extent = trial.pick(&[Extent::Function, Extent::Subscripts]);
    let map = literal(trial, |trial| Piece::new(trial).with(trial, input, Extent::Loops).with(trial, output, extent));
    trial.expect_points(&map.unary("function (lexmin $a)", |a| extremes(a, false, |pair| pair.ends().0.clone())))
}

pub fn optimum(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 2, 300);
    // Only an affine function has an exact optimum for all values of the parameters.
    let degree = trial.pick(&[1, 1, 2]);
    if degree > 1 {
        trial.setting.close();
    }
    let space = trial.setting.spaces[0];
    let points = literal(trial, |trial| Piece::new(trial).with(trial, space, Extent::Loops));
    let (function, word) = (polynomial(trial, &[space], degree), trial.pick(&["max", "min"]));
    let best = |points: &Points, function: &Values| {
        let values = points.iter().map(|point| value_at(function, point));
        if word == "max" { values.max() } else { values.min() }
    };
    if trial.rng.bool() {
        trial.expect_values(&points.binary(&format!("{word}($a, $b)"), &function, |points, function| {
            best(points, function).map(|value| (Element::Parameters, value)).into_iter().collect()
        }))
    } else {
        trial.expect_points(&points.binary(&format!("arg{word}($a, $b)"), &function, |points, function| {
            let best = best(points, function);
            filter(points, |point| Some(value_at(function, point)) == best)
        }))
    }
}

pub fn threshold(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 2, 9);
    trial.setting.close();
    let space = trial.setting.spaces[0];
    let function = match trial.rng.u32(..3) {
        0 => count_of(&map_literal(trial), |pair| pair.ends().0.clone()),
        1 => count_of(&set_literal(trial), |_| Element::Parameters),
        _ => polynomial(trial, &[space], 2),
    };
    let values: Vec<_> = function.at.iter().flat_map(Values::values).copied().chain([Fraction::new(1, 2)]).collect();
    let threshold = trial.pick(&values);
    // A comparison that 0 passes would hold on all of an infinite space.
    let signs: Vec<_> =
        SIGNS.into_iter().filter(|sign| !sign.1.contains(&Some(Fraction::ZERO.cmp(&threshold)))).collect();
    let (sign, outcomes) = trial.pick(&signs);
    trial.expect_points(&function.unary(&format!("where $a {sign} {threshold:?}"), |values| {
        values
            .iter()
            .filter(|(_, value)| outcomes.contains(&Some(threshold.cmp(value).reverse())))
            .map(|it| it.0.clone())
            .collect()
    }))
}
