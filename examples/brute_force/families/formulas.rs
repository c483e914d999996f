//! Counts as formulas: calls, quotients, leading terms and decimals.

use crate::judge::Fraction;
use crate::trial::{Trial, Verdict, require_equal};

/// The coefficients of a polynomial in `n`, from the constant on. The last is not 0.
fn coefficients(trial: &mut Trial) -> Vec<i64> {
    let mut coefficients: Vec<i64> = (0..trial.rng.usize(..4)).map(|_| trial.rng.i64(-3..=3)).collect();
    coefficients.push(trial.pick(&[-2, -1, 1, 3]));
    coefficients
}

fn literal(coefficients: &[i64]) -> String {
    let terms: Vec<String> = (0..).zip(coefficients).map(|(power, it)| format!("({it}) * n^{power}")).collect();
    format!("[n] -> {{ {} }}", terms.join(" + "))
}

fn value(coefficients: &[i64], n: i64) -> Fraction {
    coefficients.iter().rev().fold(0, |sum, coefficient| sum * n + coefficient).into()
}

pub fn quotient(trial: &mut Trial) -> Verdict {
    let (above, below) = (coefficients(trial), coefficients(trial));
    let [a, b] = [&above, &below].map(|it| trial.define(&literal(it)));
    let is_defined = |n: &i64| value(&below, *n) != 0.into();
    let n = (trial.rng.i64(1..9)..).find(is_defined).expect("a polynomial has few roots");
    let (f, expected) = (trial.define(&format!("{a} / {b}")), value(&above, n) / value(&below, n));
    let top = |it: &[i64]| Fraction::from(it[it.len() - 1] * n.pow(it.len() as u32 - 1));
    let cases = [
        (format!("evaluate({a}, ({n},))"), value(&above, n)),
        (format!("{f}({n})"), expected),
        (format!("({f} * {f} - {a})({n})"), expected * expected - value(&above, n)),
        (format!("(numerator {f})({n}) / (denominator {f})({n})"), expected),
        (format!("substitute({f}, \"n\", [m] -> {{ 2m + {} }})(5)", n - 10), expected),
        (format!("degree {f}"), (above.len() as i64 - below.len() as i64).into()),
        (format!("(leading {f})({n})"), top(&above) / top(&below)),
    ];
    let (expression, expected) = trial.pick(&cases);
    require_equal(trial.ask(&expression)?.number()?, expected)?;
    // The decimal, read back, is a nearest one.
    let text = trial.printed(&format!("decimal({expected:?}, 2)"), zpoly::Format::Isl)?;
    let error = trial.ask(text.trim().trim_matches('"'))?.number()? - expected;
    require_equal(error.max(-error) <= Fraction::new(1, 200), true)
}
