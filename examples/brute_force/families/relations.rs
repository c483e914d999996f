//! The algebra of sets and maps.

use std::collections::BTreeSet;

use crate::judge::{Answer, Element, Points, same_points, window_around};
use crate::operands::{Extent, Known, Piece, WINDOW, literal, map, parameters, set, united};
use crate::trial::{Trial, Verdict, require, require_equal};

pub fn sets(trial: &mut Trial) -> Verdict {
    let depth = trial.pick(&[1, 1, 2]);
    let set = set(trial, depth);
    let set = if trial.one_in(10) { set.unary("params $a", parameters) } else { set };
    trial.expect_points(&set)
}

pub fn maps(trial: &mut Trial) -> Verdict {
    trial.setting.limit(2, 3, i64::MAX);
    let depth = trial.pick(&[1, 1, 2]);
    let map = map(trial, depth);
    trial.expect_points(&map)
}

/// The operators that work point by point can be judged within a window.
pub fn infinite(trial: &mut Trial) -> Verdict {
    let spaces = trial.pick(&[&[('S', 1)][..], &[('S', 2)], &[('S', 1), ('T', 1)]]);
    let endless =
        |trial: &mut Trial| spaces.iter().fold(Piece::new(trial), |it, &space| it.with(trial, space, Extent::Endless));
    let [a, b] = [(); 2].map(|()| literal(trial, endless));
    let expected = match trial.rng.u32(..8) {
        0 => a.binary("$a * $b", &b, |a, b| a & b),
        1 | 2 => a.binary("$a - $b", &b, |a, b| a - b),
        3 => a.binary("($a % $b) * $b", &b, |a, b| a & b),
        4 => a.binary("coalesce ($a + $b)", &b, |a, b| a | b),
        5 => a.binary("simplify ($a + $b)", &b, |a, b| a | b),
        6 => a.binary("coalesce (($a - $b) + ($a * $b))", &b, |a, _| a.clone()),
        // An empty operand has no space to take the complement in.
        _ if a.at.iter().all(Points::is_empty) => a,
        _ => {
            let piece = endless(trial);
            a.binary("complement $a", &united(trial, &[piece]), |a, window| window - a)
        }
    };
    let answer = trial.ask_or_reread(&expected.text)?;
    trial.for_samples(&expected, |sample, points| same_points(&answer.points(sample, WINDOW)?, points, sample))
}

/// The operators that list or choose parts of a set or map.
pub fn parts(trial: &mut Trial) -> Verdict {
    trial.setting.close();
    trial.setting.limit(2, 3, i64::MAX);
    let (depth, operand) = (trial.rng.usize(..2), trial.pick(&[set, set, map]));
    let whole = operand(trial, depth);
    let listed = |trial: &mut Trial, form: &str| {
        let answer = trial.ask(&form.replace("$a", &whole.text))?;
        let points = |part: &Answer| {
            let at = trial.setting.samples.iter().zip(&whole.at);
            at.map(|(sample, points)| part.points(sample, window_around(points))).collect::<Verdict<Vec<_>>>()
        };
        answer.list()?.iter().map(points).collect::<Verdict<Vec<_>>>()
    };
    match trial.rng.u32(..4) {
        0 => trial.expect_points(&whole.unary("scan $a", Points::clone)),
        1 => {
            let chosen = listed(trial, "(sample $a,)")?.remove(0);
            require(chosen.iter().zip(&whole.at).all(|(chosen, all)| chosen.is_subset(all)), || format!("{chosen:?}"))?;
            require_equal(chosen.iter().map(Points::len).sum(), usize::from(whole.at.iter().any(|it| !it.is_empty())))
        }
        2 => listed(trial, "disjuncts $a").and_then(|parts| add_up(trial, &parts, &whole)),
        _ => {
            let parts = listed(trial, "spaces $a")?;
            let spaces: BTreeSet<_> = whole.at.iter().flatten().map(Element::space).collect();
            require_equal(parts.len(), spaces.len())?;
            add_up(trial, &parts, &whole)
        }
    }
}

fn add_up(trial: &Trial, parts: &[Vec<Points>], whole: &Known<Points>) -> Verdict {
    trial.setting.samples.iter().enumerate().try_for_each(|(position, sample)| {
        same_points(&parts.iter().flat_map(|part| part[position].clone()).collect(), &whole.at[position], sample)
    })
}
