//! Random formulas against their values at each point of a box.

use fastrand::Rng;

use super::{printed, read};
use crate::{Scanner, parse_statement, read_text};

const RADIUS: i64 = 4;

/// A text, and its value for the variables `x`, `y`, and those of the enclosing quantifiers.
type Sample<T> = (String, Box<dyn Fn(&[i64]) -> T>);

const NAMES: [&str; 5] = ["x", "y", "a", "b", "c"];

fn quantity(rng: &mut Rng, variables: usize, depth: usize) -> Sample<i64> {
    let (k, d, index) = (rng.i64(-3..4), rng.i64(2..5), rng.usize(..variables));
    if depth == 0 {
        return (format!("{k}{} + {d}", NAMES[index]), Box::new(move |point| k * point[index] + d));
    }
    let mut operand = || {
        let depth = rng.usize(..depth);
        quantity(rng, variables, depth)
    };
    let ((a, f), (b, g)) = (operand(), operand());
    match rng.usize(..13) {
        0 => (format!("{a} - ({b})"), Box::new(move |p| f(p) - g(p))),
        1 => (format!("{k}*({a})"), Box::new(move |p| k * f(p))),
        2 => (format!("floor(({a})/{d})"), Box::new(move |p| f(p).div_euclid(d))),
        3 => (format!("ceild({a}, {d})"), Box::new(move |p| -(-f(p)).div_euclid(d))),
        4 => (format!("({a}) mod {d}"), Box::new(move |p| f(p).rem_euclid(d))),
        5 => (format!("min({a}, {b})"), Box::new(move |p| f(p).min(g(p)))),
        6 => (format!("max({a}, {b}, {k})"), Box::new(move |p| f(p).max(g(p)).max(k))),
        7 => (format!("abs({a})"), Box::new(move |p| f(p).abs())),
        8 => (format!("-({a}) floordiv {d}"), Box::new(move |p| (-f(p)).div_euclid(d))),
        9 => (format!("{k} * ({a}) ceildiv {d}"), Box::new(move |p| -(-k * f(p)).div_euclid(d))),
        10 if depth == 1 => (format!("xor(x, {a}, 2)"), Box::new(move |p| (p[0] ^ f(p)) & 3)),
        _ => (format!("(x > y ? {a} : {b})"), Box::new(move |p| if p[0] > p[1] { f(p) } else { g(p) })),
    }
}

fn formula(rng: &mut Rng, variables: usize, depth: usize) -> Sample<bool> {
    if depth == 0 {
        let depths = [rng.usize(..3), rng.usize(..2)];
        let [(a, f), (b, g)] = depths.map(|depth| quantity(rng, variables, depth));
        let tests = [i64::lt, i64::le, i64::eq, i64::ne, i64::ge, i64::gt];
        let choice = rng.usize(..6);
        let sign = ["<", "<=", "=", "!=", ">=", ">"][choice];
        return (format!("{a} {sign} {b}"), Box::new(move |p| tests[choice](&f(p), &g(p))));
    }
    let choice = rng.usize(..6);
    let (a, f) = formula(rng, variables + usize::from(matches!(choice, 0 | 4)), depth - 1);
    let (b, g) = formula(rng, variables, 0);
    match choice {
        0 => {
            let text = format!("exists ({0} : -2 <= {0} <= 2 and ({a}))", NAMES[variables]);
            (text, Box::new(move |p| (-2..=2).any(|value| f(&[p, &[value]].concat()))))
        }
        1 => (format!("not ({a})"), Box::new(move |p| !f(p))),
        2 => (format!("({a}) and {b}"), Box::new(move |p| f(p) && g(p))),
        3 => (format!("({a}) or {b}"), Box::new(move |p| f(p) || g(p))),
        4 => {
            let text = format!("forall {0} : -1 <= {0} <= 1 implies {a}", NAMES[variables]);
            (text, Box::new(move |p| (-1..=1).all(|value| f(&[p, &[value]].concat()))))
        }
        _ => (format!("({a}) implies {b}"), Box::new(move |p| !f(p) || g(p))),
    }
}

#[test]
fn a_formula_holds_exactly_its_points_and_prints_back() {
    let mut rng = Rng::with_seed(1);
    for round in 0..200 {
        let (text, holds) = formula(&mut rng, 2, round % 4);
        let set = read(&format!("{{ [x, y] : -{RADIUS} <= x, y <= {RADIUS} and ({text}) }}"));
        let points = (-RADIUS..=RADIUS).flat_map(|x| (-RADIUS..=RADIUS).map(move |y| [x, y]));
        let listed: Vec<String> = points.filter(|point| holds(point)).map(|point| format!("{point:?}")).collect();
        let shown = printed(&set);
        assert!(set.is_equal(&read(&format!("{{ {} }}", listed.join("; ")))).unwrap(), "{text} is not {shown}");
    }
}

/// The grammar's shortcuts need spaces, and a line end in the place of each keeps all spans.
#[test]
fn a_shortcut_gives_the_tree_of_the_general_rules() {
    let mut rng = Rng::with_seed(5);
    let mut phrase = |joints: &[&str]| {
        let terms = ["i", "-i", "0", "-12", "2nj", "-3c0", "_", "in", "99999999999999999999", "x'", "min(i, 2)", "2 i"];
        let count = rng.usize(1..5);
        let mut pick = |choices: &[&str]| choices[rng.usize(..choices.len())].to_owned();
        (0..count).fold(pick(&terms), |text, _| text + &pick(joints) + &pick(&terms))
    };
    let tree = |text: &str| {
        let tree = parse_statement(&Scanner::over(text).next_statement().unwrap());
        tree.map(|tree| (format!("{:?}", tree.statement), tree.warnings.len())).map_err(|problem| problem.span)
    };
    let mut parsed = 0;
    for round in 0..500 {
        let [a, b, c] = [(); 3].map(|()| phrase(&[" + ", " - ", " <= ", " < ", " = ", " == ", " >= ", " > "]));
        let (tuple, joint) = (phrase(&[", ", ", ", " + ", " - "]), ["and", "or", "and not"][round % 3]);
        let input = ["", "[i] -> ", "T_1[] -> ", "U'[i][j] -> "][round % 4];
        let piece = format!("{input}S[{tuple}] : {a} {joint} {b} and {c}");
        let text = format!("A * [n, m] -> {{ {piece}; {input}[n]; V[] }} - (True . B1) + C");
        assert_eq!(tree(&text), tree(&text.replace(' ', "\n")), "{text}");
        parsed += usize::from(tree(&text).is_ok());
    }
    assert!(parsed > 250);
}

#[test]
fn damaged_text_gets_a_problem_inside_the_text() {
    std::thread::scope(|threads| (2..4).for_each(|seed| _ = threads.spawn(move || damage_text(seed))));
}

fn damage_text(seed: u64) {
    let source = "[n] -> < A[i = 0:n:2, *] -> [[j] -> B[]] : exists (e : 2e ≤ min(i, j) mod 3) or i, j << 1, (n : n > 0) >;\n\
        X := last W(S)^-1[0] before \"r\" under { \"k\": [ a, { b: 1 } ] } union 1 3\n0 1 -9\n; # end\n\
        f(a) := do for k in 1..a do if k < L[k] then (j for j in a if j) else -k end; end end;";
    let characters: Vec<char> = source.chars().collect();
    let mut rng = Rng::with_seed(seed);
    for _ in 0..2500 {
        let mut damaged = characters.clone();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..damaged.len());
            let replacement = rng.choice(&characters).filter(|_| rng.bool());
            damaged.splice(at..damaged.len().min(at + rng.usize(..4)), replacement.copied());
        }
        let text = String::from_iter(damaged);
        let mut scanner = Scanner::over(&text);
        while let Some(statement) = scanner.next_statement() {
            if let Err(problem) = parse_statement(&statement) {
                assert!(text.get(problem.span.start..problem.span.end).is_some(), "{text}: {problem:?}");
            }
        }
        _ = read_text(text.split(';').next().unwrap());
    }
}
