//! Counts, sums, bounds and the arithmetic of polynomials.

use std::ops::{Add, Mul, Sub};

use crate::judge::{Element, Fraction, Points, Values, same_values};
use crate::operands::{Known, map, map_literal, polynomial, set, set_literal};
use crate::trial::{Trial, Verdict, require};

pub fn value_at(function: &Values, element: &Element) -> Fraction {
    function.get(element).copied().unwrap_or(Fraction::ZERO)
}

/// The terms of each element, combined.
fn gathered(terms: impl Iterator<Item = (Element, Fraction)>, combine: fn(Fraction, Fraction) -> Fraction) -> Values {
    let mut values = Values::new();
    for (element, term) in terms {
        values.entry(element).and_modify(|value| *value = combine(*value, term)).or_insert(term);
    }
    values
}

fn pointwise(a: &Values, b: &Values, combine: fn(Fraction, Fraction) -> Fraction) -> Values {
    a.keys().chain(b.keys()).map(|it| (it.clone(), combine(value_at(a, it), value_at(b, it)))).collect()
}

fn restricted(function: &Values, domain: &Points) -> Values {
    domain.iter().map(|element| (element.clone(), value_at(function, element))).collect()
}

/// What is left of an element when `sum`, `ub` or `lb` has run over it.
fn outer(element: &Element) -> Element {
    element.as_pair().map_or(Element::Parameters, |pair| pair.0.clone())
}

/// How many elements each `owner` has.
pub fn count_of(operand: &Known<Points>, owner: fn(&Element) -> Element) -> Known<Values> {
    operand.unary("card $a", |points| gathered(points.iter().map(|it| (owner(it), 1.into())), Add::add))
}

pub fn count(trial: &mut Trial) -> Verdict {
    let depth = trial.pick(&[0, 0, 1]);
    // Each large coefficient multiplies the denominators of a count with parameters.
    let largest = if trial.setting.parameters().is_empty() { i64::MAX } else { 9 };
    let count = if trial.one_in(3) {
        trial.setting.limit(2, 2, 9);
        count_of(&map(trial, depth), outer)
    } else {
        trial.setting.limit(3, 2, largest);
        count_of(&set(trial, depth), |_| Element::Parameters)
    };
    trial.expect_values(&count)
}

/// A polynomial on plain tuples, or on pairs of them.
fn summand(trial: &mut Trial, degree: usize) -> Known<Values> {
    let space = trial.setting.spaces[0];
    if trial.one_in(3) { polynomial(trial, &[('T', 1), ('S', 1)], degree) } else { polynomial(trial, &[space], degree) }
}

pub fn sum(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 2, 3);
    let space = trial.setting.spaces[0];
    let sum = match trial.rng.u32(..4) {
        0 | 1 => {
            summand(trial, 3).unary("sum $a", |a| gathered(a.iter().map(|(it, &value)| (outer(it), value)), Add::add))
        }
        2 => polynomial(trial, &[space], 2).binary("$a($b)", &set_literal(trial), |function, points| {
            gathered(points.iter().map(|it| (Element::Parameters, value_at(function, it))), Add::add)
        }),
        _ => polynomial(trial, &[space], 2).binary("$b . $a", &map_literal(trial), |function, map| {
            gathered(map.iter().map(Element::ends).map(|(a, b)| (a.clone(), value_at(function, b))), Add::add)
        }),
    };
    trial.expect_values(&sum)
}

pub fn arithmetic(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 3, 9);
    let (choice, space) = (trial.rng.u32(..11), trial.setting.spaces[0]);
    if choice >= 7 {
        trial.setting.close();
    }
    let [a, b] = [(); 2].map(|()| polynomial(trial, &[space], 2));
    let expected = match choice {
        0 => a.binary("$a + $b", &b, |a, b| pointwise(a, b, Add::add)),
        1 => a.binary("coalesce ($a - $b)", &b, |a, b| pointwise(a, b, Sub::sub)),
        2 => a.binary("$a * $b", &b, |a, b| pointwise(a, b, Mul::mul)),
        3 => a.unary("(-3) * $a / 4", |a| pointwise(a, a, |value, _| value * Fraction::new(-3, 4))),
        4 => a.binary("$a * $b", &set_literal(trial), restricted),
        5 => a.binary("($a % $b) * $b", &set_literal(trial), restricted),
        6 => return approximation(trial, &a),
        7 | 8 => a.binary("$a @ $b", &set_literal(trial), restricted),
        _ => {
            let part = set_literal(trial);
            let other = match trial.rng.u32(..3) {
                0 => a.binary("($a + $b) - $b", &b, |a, _| a.clone()),
                1 => a.binary("($a @ $b) + ($a * ((dom $a) - $b))", &part, |a, _| a.clone()),
                _ => a.binary("$a + $b", &b.binary("$a * $b", &part, restricted), |a, b| pointwise(a, b, Add::add)),
            };
            let verdict = a.binary("$a = $b", &other, |a, b| same_values(a, b, &[]).is_ok());
            return trial.expect_truth(&verdict.text, verdict.at.iter().all(|&holds| holds));
        }
    };
    trial.expect_values(&expected)
}

fn approximation(trial: &mut Trial, function: &Known<Values>) -> Verdict {
    let [below, above] = trial.ask(&format!("(lpoly {0}, upoly {0})", function.text))?.items()?;
    trial.for_samples(function, |sample, values| {
        let domain = values.keys().cloned().collect();
        let (below, above) = (below.values_among(sample, &domain)?, above.values_among(sample, &domain)?);
        values.iter().try_for_each(|(element, value)| {
            let range = value_at(&below, element)..=value_at(&above, element);
            require(range.contains(value), || format!("for {sample:?} at {element:?}, {value:?} is outside {range:?}"))
        })
    })
}

/// A bound has to hold, and to be attained if its flag says so. Zeros may have left the domain.
pub fn bound(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 1, 3);
    let (word, sign) = trial.pick(&[("ub", 1), ("lb", -1)]);
    let signed = |value: &Fraction| *value * sign.into();
    let function = summand(trial, 2);
    let [fold, is_tight] = trial.ask(&format!("{word} {}", function.text))?.items()?;
    trial.for_samples(&function, |sample, values| {
        let terms = || values.iter().map(|(element, value)| (outer(element), signed(value)));
        let nonzero = gathered(terms().filter(|term| term.1 != Fraction::ZERO), Ord::max);
        let bounds = fold.values_among(sample, &nonzero.keys().cloned().collect())?;
        let greatest = gathered(terms(), Ord::max);
        nonzero.iter().try_for_each(|(element, &value)| {
            let bound = signed(&value_at(&bounds, element));
            let holds = if is_tight.truth()? { bound == value || bound == greatest[element] } else { bound >= value };
            require(holds, || format!("for {sample:?} at {element:?} it is {bound:?}, for {value:?}, times {sign}"))
        })
    })
}
