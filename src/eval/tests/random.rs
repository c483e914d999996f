//! Random programs against the same programs in Rust.

use fastrand::Rng;

use super::run;

/// A text, and its value for the variables `a`, `b` and `c`.
type Sample<T> = (String, Box<dyn Fn([i64; 3]) -> T>);

const NAMES: [&str; 3] = ["a", "b", "c"];

fn with(mut variables: [i64; 3], index: usize, value: i64) -> [i64; 3] {
    variables[index] = value;
    variables
}

fn number(rng: &mut Rng, depth: usize) -> Sample<i64> {
    let (k, d, index) = (rng.i64(-3..4), rng.i64(2..5), rng.usize(..3));
    let name = NAMES[index];
    if depth == 0 {
        return (format!("({name} + {k})"), Box::new(move |v| v[index] + k));
    }
    let [(x, f), (y, g)] = [depth - 1, rng.usize(..depth)].map(|depth| number(rng, depth));
    let (test, holds) = truth(rng, depth - 1);
    match rng.usize(..10) {
        0 => (format!("({x} * {k} - {y})"), Box::new(move |v| f(v) * k - g(v))),
        1 => (format!("({x} // -{d})"), Box::new(move |v| (-f(v)).div_euclid(d))),
        2 => (format!("({x} mod {d})"), Box::new(move |v| f(v).rem_euclid(d))),
        3 => (format!("ceil(({x} / {d}) + ({y} / 3))"), Box::new(move |v| -(-3 * f(v) - d * g(v)).div_euclid(3 * d))),
        4 => (format!("max(abs({x}), {y})"), Box::new(move |v| f(v).abs().max(g(v)))),
        5 => (format!("if {test} then {x} else {y} end"), Box::new(move |v| if holds(v) { f(v) } else { g(v) })),
        6 => {
            let sum = move |v| (k..=d).map(|it| with(v, index, it)).filter(|&v| holds(v)).map(&f).sum();
            (format!("(sum ({x} for {name} in {k}..{d} if {test}))"), Box::new(sum))
        }
        7 => (format!("({x}, {y})[{name} mod 2]"), Box::new(move |v| if v[index] % 2 == 0 { f(v) } else { g(v) })),
        8 => (format!("length ({x}..{y})"), Box::new(move |v| (g(v) - f(v) + 1).max(0))),
        _ => (format!("points({x}, {d})"), Box::new(move |v| (0..=f(v)).filter(|i| i % d == 0).count() as i64)),
    }
}

fn truth(rng: &mut Rng, depth: usize) -> Sample<bool> {
    let [(x, f), (y, g), (z, h)] = [depth, 0, 0].map(|depth| number(rng, depth));
    let [x, y] = [x, y].map(|text| format!("({text})"));
    match rng.usize(..3) {
        0 => (format!("{x} < {y}"), Box::new(move |v| f(v) < g(v))),
        1 => (format!("not {x} = {y} and {z} > 0"), Box::new(move |v| f(v) != g(v) && h(v) > 0)),
        _ => (format!("{x} >= 1 or {y} < 0 and not {z} <= 1"), Box::new(move |v| f(v) >= 1 || g(v) < 0 && h(v) > 1)),
    }
}

#[test]
fn a_program_prints_what_it_computes() {
    let mut rng = Rng::with_seed(1);
    for round in 0..150 {
        let ((step, next), (test, holds)) = (number(&mut rng, round % 4), truth(&mut rng, round % 2));
        let script = format!(
            "points(n, d) := number card {{ [i] : 0 <= i <= n and i mod d = 0 }};
            step(a, b) := do c := c + 1; x := {step}; x mod 7 end;
            a := 1; c := -2;
            while c < 1 do
                for b in -1..2 do if {test} then a := step(a, b); else a; end; end;
                c := c + 1;
            end;
            a"
        );
        let (mut a, mut printed) = (1, String::new());
        for (c, b) in (-2..1).flat_map(|c| (-1..=2).map(move |b| (c, b))) {
            if holds([a, b, c]) {
                a = next([a, b, c + 1]).rem_euclid(7);
            } else {
                printed += &format!("{a}\n");
            }
        }
        assert_eq!(run(&[], &script), format!("{printed}{a}\n"), "{script}");
    }
}
