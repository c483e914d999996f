//! Numbers and lists.

use super::questions::SIGNS;
use crate::judge::Fraction;
use crate::trial::{Trial, Verdict, require_equal};

pub fn operator(trial: &mut Trial) -> Verdict {
    // Some products leave 64 bits.
    let size = trial.pick(&[9, 40_000, 1 << 40]);
    let [p, q] = [(); 2].map(|()| trial.rng.i64(1..size) * trial.pick(&[1, -1]));
    let [a, b] = [p, q].map(|numerator| Fraction::new(numerator, trial.rng.i64(1..7)));
    let small = trial.rng.i64(1..100);
    let divisor = (1..=small).rev().find(|divisor| small % divisor == 0 && p % divisor == 0).unwrap_or(1);
    let [whole_p, whole_q] = [p, q].map(Fraction::from);
    let cases = [
        (format!("{a:?} + {b:?}"), a + b),
        (format!("{a:?} - {b:?}"), a - b),
        (format!("{a:?} * {b:?}"), a * b),
        (format!("{a:?} / {b:?}"), a / b),
        (format!("{a:?} // {b:?}"), (a / b).floor()),
        (format!("({p}) mod ({q})"), whole_p - (whole_p / whole_q).floor() * whole_q),
        (format!("{a:?}^2"), a * a),
        (format!("(floor {a:?}) + (ceil {b:?})"), a.floor() - (-b).floor()),
        (format!("abs {a:?}"), a.max(-a)),
        (format!("gcd({p}, {small})"), divisor.into()),
        (format!("lcm({p}, {small})"), (p.abs() * small / divisor).into()),
        (format!("min({a:?}, {b:?}) - max({a:?}, {b:?})"), a.min(b) - a.max(b)),
        (format!("sum (concat(({a:?}, {b:?}), 1..{small}))"), a + b + (1..=small).map(Fraction::from).sum()),
        (format!("length (k for k in 1..{small} if k mod 3 = 0)"), (small / 3).into()),
        (format!("(coordinates {{ [{p}, {q}] }})[1]"), whole_q),
    ];
    let (expression, expected) = trial.pick(&cases);
    require_equal(trial.ask(&expression)?.number()?, expected)?;
    let (sign, outcomes) = trial.pick(&SIGNS);
    trial.expect_truth(&format!("{a:?} {sign} {b:?}"), outcomes.contains(&Some(a.cmp(&b))))
}
