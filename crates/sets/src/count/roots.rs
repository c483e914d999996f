//! The integers at which a polynomial in one variable is 0, or is not negative.
//!
//! Between two roots of its derivative a polynomial is monotone, so bisection finds its one root there. The
//! derivative has a lower degree, which ends the recursion. Beyond Fujiwara's bound there is no root.
//!
//! A polynomial is given by its coefficients, from that of power 0 up. The last is not 0, unless it is the only one.

use crate::budget;
use crate::error::Result;
use crate::num::Int;
use crate::sorting::Sorting;

/// The ends of a run of integers; `None` where it has none.
pub type Run = (Option<Int>, Option<Int>);

/// In rising order, the longest runs on which the sign of the polynomial is one that is `wanted`.
pub fn runs(coefficients: &[Int], wanted: impl Fn(i32) -> bool) -> Result<Vec<Run>> {
    let is_wanted = |x: &Int| wanted(value(coefficients, x).signum());
    let near = integers_near_roots(coefficients, &root_bound(coefficients))?;
    let mut is_inside = is_wanted(&near[0]);
    let mut runs = Vec::from_iter(is_inside.then_some((None, None)));
    // The sign changes only at one of these integers, or just after it.
    for x in near.into_iter().flat_map(|x| [x.clone(), x + 1]) {
        if is_wanted(&x) != is_inside {
            match runs.last_mut().filter(|_| is_inside) {
                Some((_, end)) => *end = Some(x - 1),
                None => runs.push((Some(x), None)),
            }
            is_inside = !is_inside;
        }
    }
    Ok(runs)
}

/// The integer roots of a polynomial that is not 0.
pub fn integer_roots(coefficients: &[Int]) -> Result<Vec<Int>> {
    let mut near = integers_near_roots(coefficients, &root_bound(coefficients))?;
    near.retain(|x| value(coefficients, x).is_zero());
    Ok(near)
}

fn value(coefficients: &[Int], x: &Int) -> Int {
    coefficients.iter().rfold(Int::ZERO, |sum, coefficient| sum * x + coefficient)
}

/// A number that exceeds the magnitude of each root, and of each root of a derivative, by more than 1.
fn root_bound(coefficients: &[Int]) -> Int {
    let degree = coefficients.len() - 1;
    let bits = (0..degree).map(|power| coefficients[power].bits().div_ceil(degree - power)).max().unwrap_or(0);
    Int::from(2).pow(bits + 1) + 2
}

/// Rising integers from `-bound` to `bound`. Each real root is one of them, or lies between two that differ by 1.
fn integers_near_roots(coefficients: &[Int], bound: &Int) -> Result<Vec<Int>> {
    let mut near = match coefficients {
        [] | [_] => return Ok(vec![-bound, bound.clone()]),
        [constant, slope] => {
            let below = (-constant).div_floor(slope);
            return Ok(vec![-bound, below.clone(), below + 1, bound.clone()]);
        }
        [_, higher @ ..] => {
            let derivative: Vec<Int> = higher.iter().zip(1usize..).map(|(it, power)| it * Int::from(power)).collect();
            integers_near_roots(&derivative, bound)?
        }
    };
    let sign = |x: &Int| value(coefficients, x).signum();
    for index in 1..near.len() {
        budget::checkpoint();
        let (mut low, mut high) = (near[index - 1].clone(), near[index].clone());
        let low_sign = sign(&low);
        if low_sign * sign(&high) < 0 {
            while &high - &low > 1 {
                budget::check()?;
                let middle = (&low + &high).div_floor(&Int::from(2));
                (low, high) = if sign(&middle) == low_sign { (middle, high) } else { (low, middle) };
            }
            near.extend([low, high]);
        }
    }
    near.put_in_order();
    near.dedup();
    Ok(near)
}
