//! Hulls and closures.

use crate::judge::{Element, Fraction, Points};
use crate::operands::{Extent, Known, Piece, compose, domain, filter, literal, range, set, set_literal};
use crate::trial::{Trial, Verdict, require};

pub fn hull(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 2, 300);
    let (choice, depth) = (trial.rng.u32(..4), trial.rng.usize(..2));
    match choice {
        0 => {
            let set = set_literal(trial);
            trial.expect_points(&set.unary("box $a", boxes))
        }
        1 => {
            let set = set(trial, depth);
            trial.expect_points(&set.unary("dom (unwrap (lift $a))", Points::clone))
        }
        2 => {
            let set = set_literal(trial);
            let hull = trial.ask(&format!("poly {}", set.text))?;
            require(hull.is_convex(), || format!("{} is not one polyhedron", hull.text()))?;
            trial.check_superset(&hull, &set)
        }
        _ => {
            let set = set_literal(trial);
            let hull = trial.ask(&format!("aff {}", set.text))?;
            trial.check_superset(&hull, &set)?;
            if !trial.setting.parameters().is_empty() {
                return Ok(());
            }
            let both = &hull.points(&[], -2..=3)? | &set.at[0];
            both.iter().map(Element::space).collect::<Points>().iter().try_for_each(|space| {
                let [found, expected] =
                    [&both, &set.at[0]].map(|it| rank(&filter(it, |it| it.shares_space_with(space))));
                require(found == expected, || format!("{} has too many dimensions", hull.text()))
            })
        }
    }
}

/// The points of the least box around each space.
fn boxes(points: &Points) -> Points {
    let mut filled = Points::new();
    for space in points.iter().map(Element::space).collect::<Points>() {
        let members: Vec<_> =
            points.iter().filter(|it| it.shares_space_with(&space)).map(Element::coordinates).collect();
        let mut inside = vec![Vec::new()];
        for axis in 0..members[0].len() {
            let values = || members.iter().map(|member| member[axis]);
            let extent = values().min().unwrap()..=values().max().unwrap();
            inside = inside.iter().flat_map(|start| extent.clone().map(|it| [start, &[it][..]].concat())).collect();
        }
        filled.extend(inside.into_iter().map(|point| space.with(&mut point.into_iter())));
    }
    filled
}

/// The greatest number of the points that are affinely independent, by Gaussian elimination.
fn rank(points: &Points) -> usize {
    let mut basis: Vec<(usize, Vec<Fraction>)> = Vec::new();
    for point in points {
        let mut row: Vec<_> = point.coordinates().into_iter().chain([1]).map(Fraction::from).collect();
        for (pivot, earlier) in &basis {
            let factor = row[*pivot] / earlier[*pivot];
            row = row.iter().zip(earlier).map(|(&a, &b)| a - factor * b).collect();
        }
        basis.extend(row.iter().position(|&entry| entry != Fraction::ZERO).map(|pivot| (pivot, row)));
    }
    basis.len()
}

fn paths(steps: &Points) -> Points {
    let (mut all, mut new) = (steps.clone(), steps.clone());
    while !new.is_empty() {
        new = &compose(&new, steps) - &all;
        all.extend(new.iter().cloned());
    }
    all
}

/// A closure has to hold all paths, and no more if its flag says so.
pub fn closure(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 1, 3);
    let space = ('S', trial.pick(&[1, 1, 2]));
    let steps = literal(trial, |trial| {
        Piece::new(trial).with(trial, space, Extent::Loops).with(trial, space, Extent::Function)
    });
    let closure = match trial.rng.u32(..4) {
        0 => return powers(trial, &steps),
        1 => steps.unary("$a^*", |a| &paths(a) | &(&domain(a) | &range(a)).iter().map(|it| it.to(it)).collect()),
        _ => steps.unary("$a^+", paths),
    };
    let [found, is_exact] = trial.ask(&closure.text)?.items()?;
    if is_exact.truth()? { trial.check_points(&found, &closure) } else { trial.check_superset(&found, &closure) }
}

fn powers(trial: &mut Trial, steps: &Known<Points>) -> Verdict {
    let short = steps.unary("", |steps| {
        let powers = std::iter::successors(Some(steps.clone()), |power| Some(compose(power, steps)));
        let labelled =
            |(k, power): (i64, Points)| power.into_iter().map(move |pair| Element::tuple(' ', &[k]).to(&pair));
        (1..=4).zip(powers).flat_map(labelled).collect::<Points>()
    });
    let power = trial.define(&format!("pow {}", steps.text));
    let [found, is_exact] = trial.ask(&format!("({power}[0] * {{ [:4] }}, {power}[1])"))?.items()?;
    if is_exact.truth()? { trial.check_points(&found, &short) } else { trial.check_superset(&found, &short) }
}
