//! MLIR's maps, CuTe's layouts and Fortran's sections.

use crate::judge::{Element, Points};
use crate::operands::{Formula, Known, parameters, set_literal};
use crate::trial::{Trial, Verdict};

pub fn read(trial: &mut Trial) -> Verdict {
    match trial.rng.u32(..5) {
        0 => mlir(trial),
        1 => layout(trial),
        2 => {
            let overlap =
                set_literal(trial).binary("overlap($a, $b)", &set_literal(trial), |a, b| parameters(&(a & b)));
            trial.expect_points(&overlap)
        }
        _ => section(trial),
    }
}

/// Judges a map from one dimension to one on these inputs.
fn expect_function(trial: &mut Trial, text: String, inputs: std::ops::Range<i64>, at: impl Fn(i64) -> i64) -> Verdict {
    trial.setting.drop_parameters();
    let pairs = inputs.map(|x| Element::tuple(' ', &[x]).to(&Element::tuple(' ', &[at(x)]))).collect();
    trial.expect_points(&Known { text, at: vec![pairs] })
}

/// A sum of chains such as `-d0 * 3 floordiv 2`, which apply from left to right.
fn mlir_sum(trial: &mut Trial, depth: usize) -> Formula<i64> {
    let chain = |trial: &mut Trial| {
        let mut chain = match trial.rng.u32(..3) {
            0 if depth > 0 => {
                let inner = mlir_sum(trial, depth - 1);
                Formula::new(format!("({})", inner.text), move |p| inner.at(p))
            }
            1 => Formula::new("-d0".into(), |p| -p[0]),
            _ => Formula::variable(&["d0"], 0),
        };
        for _ in 0..trial.rng.usize(..3) {
            type Step = fn(i64, i64) -> i64;
            let steps: [(_, Step); 4] = [
                ("*", |a, d| a * d),
                ("mod", i64::rem_euclid),
                ("floordiv", i64::div_euclid),
                ("ceildiv", |a, d| -(-a).div_euclid(d)),
            ];
            let ((word, step), d) = (trial.pick(&steps), trial.rng.i64(1..6));
            chain = Formula::new(format!("{} {word} {d}", chain.text), move |p| step(chain.at(p), d));
        }
        chain
    };
    let first = chain(trial);
    first.plus(if trial.rng.bool() { chain(trial) } else { Formula::constant(trial.rng.i64(-3..4)) })
}

fn mlir(trial: &mut Trial) -> Verdict {
    let result = mlir_sum(trial, 1);
    let text = format!(r#"(mlir "affine_map<(d0) -> ({})>") * {{ [-9:9] }}"#, result.text);
    expect_function(trial, text, -9..10, |x| result.at(&[x]))
}

fn layout(trial: &mut Trial) -> Verdict {
    let ([a, b, c], [p, q, r]) = ([(); 3].map(|()| trial.rng.i64(1..5)), [(); 3].map(|()| trial.rng.i64(0..13)));
    let text = format!(r#"layout "({a},({b},{c})):({p},({q},{r}))""#);
    expect_function(trial, text, 0..a * b * c, |x| x % a * p + x / a % b * q + x / (a * b) * r)
}

/// The text of a section of `a`, and its subscripts for each value of `n`.
fn triplet(trial: &mut Trial) -> Formula<Vec<i64>> {
    let (step, [p, q]) = (trial.pick(&[1, 1, 2, -1, -2, 3]), trial.pick(&[[0, 1], [1, 0], [1, 2], [0, 2], [1, 1]]));
    let [first, last] = [(); 2].map(|()| trial.rng.i64(0..4));
    Formula::new(format!("a({p}*n+{first}:{q}*n+{last}:{step})"), move |n| {
        let subscripts = (0..).map(|position| p * n[0] + first + position * step);
        subscripts.take_while(|subscript| (q * n[0] + last - subscript) * step >= 0).collect()
    })
}

fn section(trial: &mut Trial) -> Verdict {
    trial.setting.samples = (-3..9).map(|n| vec![n]).collect();
    let (left, right) = (triplet(trial), triplet(trial));
    let assignment = trial.define(&format!(r#"section "{} = {}""#, left.text, right.text));
    let word = trial.pick(&["conforms", "safe_forward", "safe_reversed", "needs_temporary"]);
    let holds = |n: &Vec<i64>| {
        let (written, read) = (left.at(n), right.at(n));
        let overwrites = |is_earlier: fn(&usize, &usize) -> bool| {
            written.iter().enumerate().any(|(a, x)| read.iter().enumerate().any(|(b, y)| is_earlier(&a, &b) && x == y))
        };
        written.len() == read.len()
            && match word {
                "conforms" => true,
                "safe_forward" => !overwrites(usize::lt),
                "safe_reversed" => !overwrites(usize::gt),
                _ => overwrites(usize::lt) && overwrites(usize::gt),
            }
    };
    let at =
        trial.setting.samples.iter().map(|n| holds(n).then_some(Element::Parameters).into_iter().collect::<Points>());
    trial.expect_points(&Known { text: format!("{word} {assignment}"), at: at.collect() })
}
