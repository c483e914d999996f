//! The operators that drop, move or rename a dimension.

use crate::judge::{Element, Points, same_points, window_around};
use crate::operands::{Extent, Known, Piece, literal};
use crate::trial::{Trial, Verdict};

pub fn change(trial: &mut Trial) -> Verdict {
    let choice = trial.rng.u32(..8);
    let length = trial.rng.usize(1..4);
    let position = trial.rng.usize(..length);
    let name = ["i", "j", "k"][position];
    if choice >= 6 {
        trial.setting.samples = vec![vec![0]];
        trial.setting.close();
    }
    let set = literal(trial, |trial| Piece::new(trial).with(trial, ('S', length), Extent::Loops));
    // An empty set has no names.
    if set.at.iter().all(Points::is_empty) {
        return trial.expect_points(&set);
    }
    let without = |element: &Element| {
        let mut rest = element.coordinates();
        let value = rest.remove(position);
        (rest, value)
    };
    let changed =
        |form: &str, change: &dyn Fn(&Element) -> Element| set.unary(form, |a| a.iter().map(change).collect());
    let expected = match choice {
        0..3 => changed(&format!(r#"project($a, "{name}")"#), &|it| Element::Tuple('S', without(it).0)),
        3 => changed(r#"rename($a, "S", "T")"#, &|it| Element::Tuple('T', it.coordinates())),
        4 | 5 if trial.setting.parameters().len() != 1 => {
            changed(&format!(r#"as_variable(as_parameter($a, "{name}"), "{name}")"#), &|it| {
                let (rest, value) = without(it);
                Element::Tuple('S', rest.into_iter().chain([value]).collect())
            })
        }
        4 | 5 => {
            // The answer has no parameter, so it does not depend on the sample.
            let text = format!(r#"substitute({}, "n", {})"#, set.text, trial.setting.samples[0][0]);
            Known { text, at: vec![set.at[0].clone(); set.at.len()] }
        }
        6 => {
            let text = format!(r#"project({}, "n")"#, set.text);
            Known { text, at: vec![set.at.iter().flatten().cloned().collect(); set.at.len()] }
        }
        _ => {
            let appended = |(points, n): (&Points, i64)| {
                points
                    .iter()
                    .map(|it| Element::Tuple('S', it.coordinates().into_iter().chain([n]).collect()))
                    .collect::<Vec<_>>()
            };
            let points: Points = set.at.iter().zip(0..).flat_map(appended).collect();
            let answer = trial.ask(&format!(r#"as_variable({}, "n")"#, set.text))?;
            return same_points(&answer.points(&[], window_around(&points))?, &points, &[]);
        }
    };
    trial.expect_points(&expected)
}
