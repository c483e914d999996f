//! Random quasi-affine expressions and constraints.

use std::rc::Rc;

use crate::trial::Trial;

type Meaning<T> = Rc<dyn Fn(&[i64]) -> T>;

/// Some text, and its value for given values of the names in its scope.
#[derive(Clone)]
pub struct Formula<T> {
    pub text: String,
    meaning: Meaning<T>,
}

impl<T> Formula<T> {
    pub fn new(text: String, meaning: impl Fn(&[i64]) -> T + 'static) -> Formula<T> {
        Formula { text, meaning: Rc::new(meaning) }
    }

    pub fn at(&self, point: &[i64]) -> T {
        (self.meaning)(point)
    }
}

impl Formula<i64> {
    pub fn constant(value: i64) -> Formula<i64> {
        Formula::new(value.to_string(), move |_| value)
    }

    pub fn variable(names: &[&str], position: usize) -> Formula<i64> {
        Formula::new(names[position].into(), move |point| point[position])
    }

    pub fn plus(self, other: Formula<i64>) -> Formula<i64> {
        Formula::new(format!("{} + {}", self.text, other.text), move |x| self.at(x) + other.at(x))
    }

    pub fn times(self, factor: i64) -> Formula<i64> {
        let text = if factor == 1 { self.text.clone() } else { format!("{factor} * ({})", self.text) };
        Formula::new(text, move |x| factor * self.at(x))
    }
}

/// An affine expression with coefficients up to `largest`. It tends to use the last name.
pub(super) fn affine(trial: &mut Trial, names: &[&str], largest: i64) -> Formula<i64> {
    let mut sum = Formula::constant(trial.rng.i64(-2..3));
    for position in 0..names.len() {
        if trial.rng.usize(..names.len()) == 0 || position + 1 == names.len() && trial.rng.bool() {
            let size = if trial.rng.bool() { 1 } else { trial.rng.i64(1..=largest) };
            sum = Formula::variable(names, position).times(size * trial.pick(&[1, 1, -1])).plus(sum);
        }
    }
    sum
}

/// A quasi-affine expression.
pub fn term(trial: &mut Trial, names: &[&str], largest: i64) -> Formula<i64> {
    if trial.rng.bool() || !trial.setting.take_floor() {
        return affine(trial, names, largest);
    }
    let (a, b) = (term(trial, names, largest), affine(trial, names, largest));
    let d = if trial.one_in(4) { trial.rng.i64(2..=largest + 5) } else { trial.rng.i64(2..5) };
    let (x, y) = (a.text.clone(), b.text.clone());
    let special = match trial.rng.u32(..12) {
        0..3 => Formula::new(format!("floor(({x})/{d})"), move |p| a.at(p).div_euclid(d)),
        3 => Formula::new(format!("(({x})//{d})"), move |p| a.at(p).div_euclid(d)),
        4 => Formula::new(format!("ceil(({x})/{d})"), move |p| -(-a.at(p)).div_euclid(d)),
        5..9 => Formula::new(format!("(({x}) mod {d})"), move |p| a.at(p).rem_euclid(d)),
        9 => Formula::new(format!("min({x}, {y})"), move |p| a.at(p).min(b.at(p))),
        10 => Formula::new(format!("max({x}, {y})"), move |p| a.at(p).max(b.at(p))),
        _ => Formula::new(format!("abs({x})"), move |p| a.at(p).abs()),
    };
    if trial.rng.bool() { special } else { special.times(trial.pick(&[1, -1, 2, 3])).plus(affine(trial, names, 2)) }
}

/// A constraint whose edge passes near the `anchor`, so that it is seldom always true or always false.
pub fn constraint(trial: &mut Trial, names: &[&str], anchor: &[i64]) -> Formula<bool> {
    let largest = trial.setting.largest_coefficient;
    match trial.rng.u32(..16) {
        0..3 if trial.setting.take_floor() => {
            let (a, d) = (affine(trial, names, largest), trial.rng.i64(2..6));
            let remainder = a.at(anchor).rem_euclid(d);
            Formula::new(format!("({}) mod {d} = {remainder}", a.text), move |p| a.at(p).rem_euclid(d) == remainder)
        }
        3 if trial.setting.take_floor() => {
            let (a, d, gap) = (affine(trial, names, largest), trial.rng.i64(3..8), trial.rng.i64(0..3));
            let text = format!("exists (q : {0} <= {d}q <= {0} + {gap})", a.text);
            Formula::new(text, move |p| (0..=gap).any(|offset| (a.at(p) + offset) % d == 0))
        }
        4..6 if trial.setting.take_floor() => quantified(trial, names, anchor),
        6 => {
            let [a, b] = [(); 2].map(|()| comparison(trial, names, anchor));
            match trial.rng.u32(..3) {
                0 => Formula::new(format!("({} or {})", a.text, b.text), move |p| a.at(p) || b.at(p)),
                1 => Formula::new(format!("({} implies {})", a.text, b.text), move |p| !a.at(p) || b.at(p)),
                _ => Formula::new(format!("(not ({} and {}))", a.text, b.text), move |p| !(a.at(p) && b.at(p))),
            }
        }
        _ => comparison(trial, names, anchor),
    }
}

fn comparison(trial: &mut Trial, names: &[&str], anchor: &[i64]) -> Formula<bool> {
    let a = term(trial, names, trial.setting.largest_coefficient);
    let (there, slack) = (a.at(anchor), trial.rng.i64(0..3));
    let (sign, bound, holds): (_, _, fn(&i64, &i64) -> bool) = match trial.rng.u32(..10) {
        0..3 => ("<=", there + slack, i64::le),
        3..6 => (">=", there - slack, i64::ge),
        6 => ("<", there + slack, i64::lt),
        7 => (">", there - slack, i64::gt),
        8 => ("=", there, i64::eq),
        _ => ("!=", there + slack, i64::ne),
    };
    Formula::new(format!("{} {sign} {bound}", a.text), move |p| holds(&a.at(p), &bound))
}

/// `exists` or `forall` over a short range, with two constraints on its variable.
fn quantified(trial: &mut Trial, names: &[&str], anchor: &[i64]) -> Formula<bool> {
    let (name, last) = (format!("e{}", names.len()), trial.rng.i64(1..6));
    let (names, anchor) = ([names, &[&name]].concat(), [anchor, &[trial.rng.i64(0..=last)]].concat());
    let (a, b) = (comparison(trial, &names, &anchor), constraint(trial, &names, &anchor));
    let (range, x, y) = (format!("0 <= {name} <= {last}"), &a.text, &b.text);
    let extended = move |p: &[i64]| (0..=last).map(|value| [p, &[value]].concat()).collect::<Vec<_>>();
    if trial.one_in(4) {
        let text = format!("forall ({name} : ({range} and {x}) implies {y})");
        Formula::new(text, move |p| extended(p).iter().all(|p| !a.at(p) || b.at(p)))
    } else {
        let text = format!("exists ({name} : {range} and {x} and {y})");
        Formula::new(text, move |p| extended(p).iter().any(|p| a.at(p) && b.at(p)))
    }
}
