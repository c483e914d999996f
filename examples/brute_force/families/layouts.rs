//! The layouts of CuTe and Triton, and subscripts in C.

use crate::judge::Element;
use crate::operands::Known;
use crate::trial::{Trial, Verdict};

pub fn operator(trial: &mut Trial) -> Verdict {
    let ([a, b], gap) = ([(); 2].map(|()| trial.rng.i64(2..5)), trial.rng.i64(1..4));
    // Its second mode has the offsets below `b`.
    let (layout, stride) = (format!(r#""({a},{b}):({},1)""#, b * gap), b * gap);
    let offset = |x: i64| x % a * stride + x / a;
    let [p, q, r] = [(); 3].map(|()| trial.rng.i64(0..16));
    let linear = |x: i64| ((x & 1) * p) ^ ((x >> 1 & 1) * q) ^ ((x >> 2) * r);
    let subscript = format!(r#"index({{ [x] : 0 <= x < 8 }}, "(x & 1 ? {p} : 0) ^ (x >> 1 & 1) * {q} ^ x / 4 * {r}")"#);
    match trial.rng.u32(..6) {
        0 => expect(trial, format!("layout (cute (layout {layout}))"), a * b, &offset),
        1 => expect(trial, format!("{{ [x] -> [x mod {a}, x // {a}] }} . (modes {layout})"), a * b, &offset),
        2 => {
            let text = format!("complement(layout {layout}, {})", 2 * a * stride);
            expect(trial, text, 2 * gap, &|x| x % gap * b + x / gap * a * stride)
        }
        3 => {
            let size = if gap == 1 { a * b } else { b };
            expect(trial, format!("right_inverse (layout {layout})"), size, &|x| x % b * a + x / b)
        }
        4 => expect(trial, subscript, 8, &linear),
        _ => expect(trial, format!("mlir (triton {subscript})"), 8, &linear),
    }
}

/// Judges a map from the numbers below `size` to numbers.
fn expect(trial: &mut Trial, text: String, size: i64, at: &dyn Fn(i64) -> i64) -> Verdict {
    trial.setting.drop_parameters();
    let pairs = (0..size).map(|x| Element::tuple(' ', &[x]).to(&Element::tuple(' ', &[at(x)]))).collect();
    trial.expect_points(&Known { text, at: vec![pairs] })
}
