//! Values for a hint that says "fix this dimension". They lie in the set, so following the hint gives a picture.

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::Conjunct;

/// A size that makes a readable picture.
const USUAL: i64 = 8;

/// `n = 8 and m = 20`: a value for each of the named `dims`, which together leave one of `sets` a point.
pub fn fixing<'a>(sets: impl IntoIterator<Item = &'a Conjunct>, dims: &[(usize, &str)]) -> Result<String> {
    let mut sets: Vec<Conjunct> = sets.into_iter().cloned().collect();
    let mut equations = Vec::new();
    for &(dim, name) in dims {
        let value = near(&sets, dim, &USUAL.into())?;
        sets.iter_mut().for_each(|set| set.add_equality(&Row::var(dim) - &value));
        equations.push(format!("{name} = {value}"));
    }
    Ok(equations.join(" and "))
}

/// The `usual` value if `dim` takes it in some set, and else another that it takes.
pub fn near(sets: &[Conjunct], dim: usize, usual: &Int) -> Result<Int> {
    let excess = &Row::var(dim) - usual;
    // Exactly the usual value, then a greater one, then a smaller one.
    for bounds in [vec![excess.clone(), -&excess], vec![excess.clone()], vec![-&excess]] {
        for mut set in sets.iter().cloned() {
            bounds.iter().for_each(|bound| set.add_inequality(bound.clone()));
            if let Some(point) = set.simplified().map(|set| set.find_point()).transpose()?.flatten() {
                return Ok(point.get(dim));
            }
        }
    }
    Ok(usual.clone())
}

#[cfg(test)]
mod tests {
    use crate::Calculator;

    #[test]
    fn a_hint_gives_a_picture_when_it_is_followed() {
        for value in [
            "[n, m] -> { [i] : 0 <= i < n - m and 20 <= m <= 30 and n mod 7 = 3 and n < 50 }",
            "[c] -> { [i] : 0 <= i <= c <= 3 }",
            "[c, d] -> { [i, j] -> i + j + c + d : 0 <= i, j < 3 and 20 <= c <= 22 and 0 <= d < 2 }",
            "{ [a, b, c, d] -> a + b + c + d : 0 <= a, b, c, d < 4 }",
        ] {
            let mut calculator = Calculator::new();
            let error = calculator.run(&format!("X := {value}; plot X")).unwrap_err();
            let hint = error.help().unwrap().split('`').nth(1).unwrap();
            let restricted = hint.strip_prefix("plot ").unwrap();
            assert_eq!(calculator.run(&format!("{restricted} = (X - X)")).unwrap(), "False\n", "{hint}");
            calculator.run(hint).unwrap();
        }
    }
}
