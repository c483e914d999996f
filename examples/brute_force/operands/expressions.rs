//! Random expressions over sets and maps, with each operator's definition on lists of points.

use std::collections::BTreeMap;

use super::Known;
use super::literals::{map_literal, set_literal};
use crate::judge::{Element, Points};
use crate::trial::Trial;

type Operand = Known<Points>;

/// Whether the judge can afford to list all pairs of their elements.
fn is_small(a: &Operand, b: &Operand) -> bool {
    a.at.iter().zip(&b.at).all(|(a, b)| a.len() * b.len() <= 300)
}

pub fn filter(points: &Points, keeps: impl Fn(&Element) -> bool) -> Points {
    points.iter().filter(|element| keeps(element)).cloned().collect()
}

/// What `make` gives for the ends of each pair.
fn each_pair(map: &Points, make: impl Fn(&Element, &Element) -> Option<Element>) -> Points {
    map.iter().filter_map(Element::as_pair).filter_map(|(a, b)| make(a, b)).collect()
}

/// What `make` gives for each element of the left with each of the right.
fn combinations(left: &Points, right: &Points, make: impl Fn(&Element, &Element) -> Option<Element>) -> Points {
    left.iter().flat_map(|a| right.iter().filter_map(|b| make(a, b))).collect()
}

pub fn domain(map: &Points) -> Points {
    each_pair(map, |a, _| Some(a.clone()))
}

pub fn range(map: &Points) -> Points {
    each_pair(map, |_, b| Some(b.clone()))
}

pub fn inverse(map: &Points) -> Points {
    each_pair(map, |a, b| Some(b.to(a)))
}

fn image(map: &Points, set: &Points) -> Points {
    each_pair(map, |a, b| set.contains(a).then(|| b.clone()))
}

pub fn compose(first: &Points, second: &Points) -> Points {
    let steps_from = |b: &Element| second.range(b.to(&Element::Parameters)..).map(Element::ends);
    let ends = first.iter().map(Element::ends);
    ends.flat_map(|(a, b)| steps_from(b).take_while(move |step| step.0 == b).map(move |step| a.to(step.1))).collect()
}

pub fn parameters(points: &Points) -> Points {
    points.first().map(|_| Element::Parameters).into_iter().collect()
}

/// The first or the last element of each group.
pub fn extremes(points: &Points, last: bool, group: impl Fn(&Element) -> Element) -> Points {
    let keyed = points.iter().map(|element| (group(element), element.clone()));
    let winners: BTreeMap<_, _> = if last { keyed.collect() } else { keyed.rev().collect() };
    winners.into_values().collect()
}

fn distance(a: &Element, b: &Element) -> Option<Element> {
    a.shares_space_with(b).then(|| a.with(&mut b.coordinates().into_iter().zip(a.coordinates()).map(|(b, a)| b - a)))
}

fn flat(element: &Element) -> Element {
    if element.as_pair().is_some() { Element::Tuple(' ', element.coordinates()) } else { element.clone() }
}

type Order = (&'static str, fn(&Element, &Element) -> bool);
const ORDERS: [Order; 4] =
    [("$a << $b", Element::lt), ("$a <<= $b", Element::le), ("$a >> $b", Element::gt), ("$a >>= $b", Element::ge)];

/// An operator that sets and maps have in common, on operands from `operand`.
fn algebra(trial: &mut Trial, depth: usize, operand: fn(&mut Trial, usize) -> Operand) -> Operand {
    let a = operand(trial, depth - 1);
    match trial.rng.u32(..12) {
        0..2 => a.binary("$a + $b", &operand(trial, 0), |a, b| a | b),
        2..4 => a.binary("$a * $b", &operand(trial, 0), |a, b| a & b),
        4..6 => a.binary("$a - $b", &operand(trial, 0), |a, b| a - b),
        6..8 => operand(trial, 0).binary("$a - $b", &a, |a, b| a - b),
        8 => a.binary("$a * (params $b)", &set_literal(trial), |a, b| filter(a, |_| !b.is_empty())),
        9 => a.binary("($a % $b) * $b", &operand(trial, 0), |a, b| a & b),
        _ => a.unary(trial.pick(&["coalesce $a", "simplify $a"]), Points::clone),
    }
}

/// A set with `depth` operators above its deepest literal.
pub fn set(trial: &mut Trial, depth: usize) -> Operand {
    let Some(below) = depth.checked_sub(1) else { return set_literal(trial) };
    match trial.rng.u32(..24) {
        0..9 => algebra(trial, depth, set),
        9..11 => set(trial, below).unary("lexmin $a", |a| extremes(a, false, Element::space)),
        11..13 => set(trial, below).unary("lexmax $a", |a| extremes(a, true, Element::space)),
        13..15 => map(trial, below).binary("$a($b)", &set_literal(trial), image),
        15 => map_literal(trial).binary("$b apply $a", &set(trial, below), image),
        16 => map(trial, below).unary("dom $a", domain),
        17..19 => map(trial, below).unary("ran $a", range),
        19..21 => map(trial, below).unary("deltas $a", |a| each_pair(a, distance)),
        21 => map(trial, below).unary("wrap $a", Points::clone),
        22 => map(trial, below).unary("flatten (wrap $a)", |a| a.iter().map(flat).collect()),
        _ => match (set(trial, below), set_literal(trial)) {
            (a, b) if is_small(&a, &b) => a.binary("$a cross $b", &b, |a, b| combinations(a, b, |a, b| Some(a.to(b)))),
            (a, _) => a,
        },
    }
}

/// A map with `depth` operators above its deepest literal.
pub fn map(trial: &mut Trial, depth: usize) -> Operand {
    let Some(below) = depth.checked_sub(1) else { return map_literal(trial) };
    let fibre = |pair: &Element| pair.ends().0.to(&pair.ends().1.space());
    match trial.rng.u32(..30) {
        0..6 => algebra(trial, depth, map),
        6..9 => map(trial, below).unary("lexmin $a", |a| extremes(a, false, fibre)),
        9..12 => map(trial, below).unary("lexmax $a", |a| extremes(a, true, fibre)),
        12..14 => map(trial, below).binary("$a . $b", &map_literal(trial), compose),
        14 => map_literal(trial).binary("$b after $a", &map(trial, below), compose),
        15..18 => map(trial, below).unary(trial.pick(&["$a^-1", "reverse $a"]), inverse),
        18 => map_literal(trial).unary("$a^2", |a| compose(a, a)),
        19..22 => restriction(trial, below),
        22 => set(trial, below).unary("identity $a", |a| a.iter().map(|a| a.to(a)).collect()),
        23..26 => nesting(trial, below),
        26..28 => pairing_of_sets(trial, below),
        _ => pairing_of_maps(trial, below),
    }
}

fn restriction(trial: &mut Trial, depth: usize) -> Operand {
    let (form, is_range, keeps) = trial.pick(&[
        ("$a * $b", false, true),
        ("($a % $b) * $b", false, true),
        ("$a - $b", false, false),
        ("$a ->* $b", true, true),
        ("$a ->- $b", true, false),
    ]);
    map(trial, depth).binary(form, &set_literal(trial), |map, set| {
        filter(map, |pair| set.contains(if is_range { pair.ends().1 } else { pair.ends().0 }) == keeps)
    })
}

fn nesting(trial: &mut Trial, depth: usize) -> Operand {
    type Rule = (&'static str, fn(&Element, &Element) -> Option<Element>);
    let rules: [Rule; 7] = [
        ("domain_map $a", |a, b| Some(a.to(b).to(a))),
        ("range_map $a", |a, b| Some(a.to(b).to(b))),
        ("deltas_map $a", |a, b| Some(a.to(b).to(&distance(a, b)?))),
        ("unwrap (wrap $a)", |a, b| Some(a.to(b))),
        ("curry (domain_map $a)", |a, b| Some(a.to(&b.to(a)))),
        ("uncurry ((range_map $a)^-1)", |a, b| Some(b.to(a).to(b))),
        ("flatten (range_map $a)", |a, b| Some(flat(&a.to(b)).to(&flat(b)))),
    ];
    let (form, rule) = trial.pick(&rules);
    map(trial, depth).unary(form, |a| each_pair(a, rule))
}

fn pairing_of_sets(trial: &mut Trial, depth: usize) -> Operand {
    let (a, b, (form, is_ordered)) = (set(trial, depth), set_literal(trial), trial.pick(&ORDERS));
    if !is_small(&a, &b) {
        map_literal(trial)
    } else if trial.one_in(4) {
        a.binary("$a -> $b", &b, |a, b| combinations(a, b, |a, b| Some(a.to(b))))
    } else {
        a.binary(form, &b, |a, b| {
            combinations(a, b, |a, b| (a.shares_space_with(b) && is_ordered(a, b)).then(|| a.to(b)))
        })
    }
}

fn pairing_of_maps(trial: &mut Trial, depth: usize) -> Operand {
    let (left, right, (order, is_ordered)) = (map(trial, depth), map_literal(trial), trial.pick(&ORDERS));
    if !is_small(&left, &right) {
        return left;
    }
    let form = trial.pick(&["$a cross $b", "zip ($a cross $b)", "$a cross_range $b", order, order]);
    left.binary(form, &right, |left, right| {
        combinations(left, right, |first, second| {
            let ((a, b), (c, d)) = (first.ends(), second.ends());
            match form {
                "$a cross $b" => Some(a.to(c).to(&b.to(d))),
                "zip ($a cross $b)" => Some(first.to(second)),
                "$a cross_range $b" => (a == c).then(|| a.to(&b.to(d))),
                _ => (b.shares_space_with(d) && is_ordered(b, d)).then(|| a.to(c)),
            }
        })
    })
}
