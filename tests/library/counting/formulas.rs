//! Substitution, quotients, degrees and leading terms, against the values at points.

use std::cmp::Ordering;

use expect_test::expect;
use fastrand::Rng;
use zpoly_notation::print::function::write_function;
use zpoly_notation::{LiteralValue, read_text};
use zpoly_sets::count::{Fold, Formula, Piecewise, Quasi, Quotient, card};
use zpoly_sets::num::{Int, Ratio};
use zpoly_sets::testing::{for_each_seed, grid, to_row};

use super::{affine, conjunction, polynomial, set, weight};

fn at<T: Formula>(function: &Piecewise<T>, point: &[i64]) -> Option<Ratio> {
    let arguments: Vec<Int> = point.iter().map(|&coordinate| coordinate.into()).collect();
    function.value_for(&arguments).unwrap().map(|number| number.finite().unwrap().clone())
}

fn text(function: &Piecewise<Quasi>) -> String {
    let mut text = String::new();
    write_function(&mut text, function);
    text
}

fn fold(text: &str) -> Piecewise<Fold> {
    let Ok(LiteralValue::Fold(fold)) = read_text(text) else { panic!("{text} is no fold") };
    fold
}

fn quotient(numerator: &str, denominator: &str) -> Piecewise<Quotient> {
    polynomial(numerator).over(&polynomial(denominator)).unwrap()
}

fn quotient_text(quotient: &Piecewise<Quotient>) -> String {
    match quotient.as_polynomial().unwrap() {
        Some(polynomial) => text(&polynomial),
        None => format!("{} / {}", text(&quotient.numerator().unwrap()), text(&quotient.denominator().unwrap())),
    }
}

#[test]
fn a_substituted_parameter_takes_the_value() {
    for_each_seed(30, |rng| {
        let [a, b, cut] = [(); 3].map(|()| affine(rng, &["n", "m"], 2));
        let value = match rng.usize(..4) {
            0 => format!("{a} + 0 * n"),
            1 => format!("floor(({a})/3) + {b} : {cut} >= 0"),
            2 => format!("({a})/2 : ({a}) mod 2 = 0"),
            _ => format!("({a}) : {cut} >= 0; ({b}) mod 3 : {cut} < 0"),
        };
        let total = polynomial(&format!("[n, m] -> {{ {value} }}"));
        let value = if rng.bool() { total } else { total.partial_on(&set("[n, m] -> { : n <= m + 1 }")).unwrap() };
        let domain = conjunction(rng, 1);
        let points = set(&format!("[n, m] -> {{ [i] : {domain} }}"));
        let function = polynomial(&format!("[n, m] -> {{ [i] -> {} + n * i : {domain} }}", weight(rng, 1)));
        let bound = fold(&format!("[n, m] -> {{ [i] -> min(n * i, {b}) : {cut} <= i }}"));
        let count = card(&points).unwrap();
        let new_count = card(&points.substitute_affine(0, &value).unwrap()).unwrap();
        let new_function = function.substitute_affine(0, &value).unwrap();
        let new_bound = bound.substitute_affine(0, &value).unwrap();
        for point in grid(3, 2) {
            let old = at(&value, &point[..2]).map(|n| [n.floor().to_i64().unwrap(), point[1], point[2]]);
            assert_eq!(at(&new_count, &point[..2]), old.map_or(Some(Ratio::ZERO), |old| at(&count, &old[..2])));
            assert_eq!(at(&new_bound, &point), old.and_then(|old| at(&bound, &old)));
            if !function.spaces().is_empty() {
                assert_eq!(at(&new_function, &point), old.and_then(|old| at(&function, &old)));
            }
        }
    });
}

#[test]
fn new_parameters_take_the_old_place_and_wrong_values_are_refused() {
    let function = polynomial("[a, n, b] -> { a + n^2 + b }");
    let values = ["[m, b] -> { 2m + b }", "[m] -> { m/2 }", "[m] -> { m^2 }", "{ infty }", "{ [i] -> i }"];
    let outcome = |value| match function.substitute_affine(1, &polynomial(value)) {
        Ok(result) => text(&result) + "\n",
        Err(error) => format!("{error}\n"),
    };
    let call = function.value_for(&[Int::ONE]).unwrap_err();
    expect![[r#"
        [a, m, b] -> { (a + 4 * m^2 + (1 + 4 * m) * b + b^2) }
        the value of a parameter has to be an integer, and this one can be a fraction
        the value of a parameter has to be affine and finite
        the value of a parameter has to be affine and finite
        the value of a parameter cannot have a tuple
        the function takes 3 numbers, for (a, n, b), but got 1
    "#]]
    .assert_eq(&format!("{}{call}\n", values.map(outcome).concat()));
}

/// A product of a few factors, which two such products often share.
fn product(rng: &mut Rng) -> Piecewise<Quasi> {
    let factors = ["n", "(n - 1)", "(n + m)", "(n * m - 2)", "(m^2 - n)", "floor(n/2)", "(m mod 3)", "(2m + 1)/3"];
    let chosen: Vec<&str> = (0..rng.usize(1..=2)).map(|_| factors[rng.usize(..factors.len())]).collect();
    polynomial(&format!("[n, m] -> {{ {} : n + {}m >= -3 }}", chosen.join(" * "), rng.i64(0..2)))
}

#[test]
fn quotients_have_the_values_and_the_gaps_of_fractions() {
    for_each_seed(25, |rng| {
        let [a, b, c] = [(); 3].map(|()| product(rng));
        let (f, g) = (a.over(&b).unwrap(), c.over(&a).unwrap());
        let results = [f.minus(&g), f.times(&g), f.over(&g), f.power(&Int::from(-2)), f.power(&Int::ZERO)];
        let results = results.map(Result::unwrap);
        let read_back = results[1].numerator().unwrap().over(&results[1].denominator().unwrap()).unwrap();
        assert!(read_back.is_equal(&results[1]).unwrap());
        let (fixed, positive) = (f.substitute(0, &Int::ONE).unwrap(), f.where_sign(Ordering::is_gt).unwrap());
        let over = |x: Option<Ratio>, y: Option<Ratio>| Some(x? / y.filter(|y| !y.is_zero())?);
        for point in grid(2, 3) {
            let (x, y) = (over(at(&a, &point), at(&b, &point)), over(at(&c, &point), at(&a, &point)));
            let both = || x.clone().zip(y.clone());
            let expected = [
                both().map(|(x, y)| x - y),
                both().map(|(x, y)| x * y),
                over(x.clone(), y.clone()),
                over(Some(Ratio::ONE), x.as_ref().map(|x| x * x)),
                x.as_ref().map(|_| Ratio::ONE),
            ];
            assert_eq!(results.each_ref().map(|result| at(result, &point)), expected, "at {point:?}");
            assert_eq!(at(&read_back, &point), expected[1]);
            assert!(point[0] != 1 || at(&fixed, &point[1..]) == x);
            if let Ok(positive) = &positive {
                let mut sets = positive.parts().iter().flat_map(|part| part.disjuncts());
                assert_eq!(sets.any(|set| set.obviously_holds(&to_row(&point))), x.is_some_and(|x| x.signum() > 0));
            }
        }
    });
}

#[test]
fn quotients_are_in_lowest_terms() {
    let quotients = [
        quotient("[n] -> { n^3 : n > 0 }", "[n] -> { 3 * n^2 : n > 0 }"),
        quotient("[n] -> { n^2 - 1 }", "[n] -> { 2n - 2 }"),
        quotient("[n, m] -> { (n + m)^2 * (n - m) : n, m > 0 }", "[n, m] -> { (n^2 - m^2) * (2n * m + 4) : n, m > 0 }"),
        quotient("[n, m] -> { (n^2 - m) * n }", "[n, m] -> { n^2 - m }"),
        quotient("[n] -> { n * floor(n/4) : n >= 4 }", "[n] -> { floor(n/4)^2 }"),
        quotient("{ [i] -> i }", "[n] -> { 1/2 - n }"),
        quotient("[n] -> { n }", "[n] -> { n mod 2 }"),
        quotient("[n] -> { n }", "{ }"),
    ];
    expect![[r#"
        [n] -> { 1/3 * n : n > 0 }
        [n] -> { (1/2 + 1/2 * n) : n >= 2 or n <= 0 }
        [n, m] -> { (n + m) : (n > 0 and m > n) or 0 < m < n } / [n, m] -> { (4 + 2 * n * m) : (n > 0 and m > n) or 0 < m < n }
        [n, m] -> { (n^3 - n * m) } / [n, m] -> { (n^2 - m) }
        [n] -> { n : n >= 4 } / [n] -> { floor((n)/4) : n >= 4; 1 : n < 0 }
        [n] -> { [i] -> -2 * i } / [n] -> { [i] -> (-1 + 2 * n) }
        [n] -> { n } / [n] -> { (n - 2 * floor((n)/2)) }
        [n] -> {  }
    "#]].assert_eq(&quotients.map(|quotient| quotient_text(&quotient) + "\n").concat());
}

#[test]
fn equal_quotients_have_the_same_gaps() {
    let one = |divisor: &str| quotient(&format!("[n] -> {{ {divisor} }}"), &format!("[n] -> {{ {divisor} }}"));
    assert!(one("n^2 + 1").is_equal(&one("2n + 1")).unwrap());
    assert!(one("n^2").is_equal(&one("3n")).unwrap());
    assert!(!one("n").is_equal(&one("n - 1000")).unwrap());
    let inverse = quotient("{ 1 }", "[n] -> { n - 50 }");
    assert!(inverse.is_equal(&quotient("[n] -> { n - 50 }", "[n] -> { (n - 50)^2 }")).unwrap());
    assert!(!inverse.is_equal(&quotient("[n] -> { n - 70 }", "[n] -> { (n - 50) * (n - 70) }")).unwrap());
    assert!(!inverse.is_equal(&quotient("{ 1 }", "[n] -> { n - 51 }")).unwrap());
}

#[test]
fn leading_terms_see_through_floors_and_equalities() {
    let functions = [
        "[n] -> { floor(n/4) + 9 }",
        "[n] -> { n mod 5 }",
        "[n] -> { n * (n mod 2) + 7 }",
        "[n] -> { floor((n + floor(n/3))/2)^2 + n }",
        "[n] -> { n^2 - 4 * floor(n/2)^2 }",
        "[n] -> { n^3 * ((n mod 2)^2 - (n mod 2)) + 5n + 1 }",
        "[n, m] -> { n^2 - m^2 : n = m + 1 }",
        "[n, m] -> { 4 * n^2 - 9 * m^2 + n : 2n = 3m + 1 }",
        "[n, m] -> { n^2 + n * m + m : n < m; n + 1 : n >= m }",
        "[n] -> { [i] -> n * i + i }",
        "{ }",
    ];
    let line = |function: Piecewise<Quasi>| {
        format!("{:?} {}\n", function.degree().unwrap(), text(&function.leading().unwrap()))
    };
    expect![[r#"
        Some(1) [n] -> { 1/4 * n }
        Some(0) [n] -> { (n - 5 * floor((n)/5)) }
        Some(1) [n] -> { (n^2 - 2 * n * floor((n)/2)) }
        Some(2) [n] -> { 4/9 * n^2 }
        Some(1) [n] -> { (2 * n^2 - 4 * n * floor((n)/2)) }
        Some(1) [n] -> { 5 * n }
        Some(1) [n, m] -> { 2 * n : m = -1 + n }
        Some(1) [n, m] -> { 5 * n : 3m = -1 + 2n }
        Some(2) [n, m] -> { (n^2 + n * m) : m > n; n : m <= n }
        Some(2) [n] -> { [i] -> n * i }
        None {  }
    "#]]
    .assert_eq(&functions.map(polynomial).map(line).concat());
    let bound = fold("[n] -> { min(n^2 + 1, 3n + 1) : n >= 0 }");
    assert_eq!(bound.degree().unwrap(), Some(1));
    assert!(bound.leading().unwrap().is_provably_equal(&fold("[n] -> { min(3n) : n >= 0 }")).unwrap());
    assert_eq!(fold("[n, m] -> { min(n^2, 5m) : n, m > 0 }").degree().unwrap(), Some(2));
    let ratio = quotient("[n] -> { n^2 + n : n > 0 }", "[n] -> { 2 * n^3 + floor(n/2) : n > 0 }");
    assert_eq!(ratio.degree().unwrap(), Some(-1));
    assert_eq!(quotient_text(&ratio.leading().unwrap()), "[n] -> { 1 : n > 0 } / [n] -> { 2 * n : n > 0 }");
}

/// Far out along a ray, what the leading terms leave is smaller than a term of their degree.
#[test]
fn leading_terms_leave_a_lower_degree() {
    for_each_seed(40, |rng| {
        let function =
            polynomial(&format!("[n, m] -> {{ [i] -> ({}) * (i mod 3 + {}) }}", weight(rng, 1), rng.i64(0..2)));
        let (Some(degree), leading) = (function.degree().unwrap(), function.leading().unwrap()) else {
            return assert_eq!(function.pieces().count(), 0);
        };
        let far = 1_000_000_000_000;
        let scale = Ratio::from(Int::from(far).pow(degree as usize)) / Ratio::from(Int::from(1_000_000));
        let is_small = |value: Ratio| value < scale && -value < scale;
        let points: Vec<[i64; 3]> = (0..40).map(|_| [(); 3].map(|()| rng.i64(far..2 * far))).collect();
        assert!(points.iter().all(|it| is_small(at(&function, it).unwrap() - at(&leading, it).unwrap())));
        assert!(!points.iter().all(|point| is_small(at(&leading, point).unwrap())));
    });
}
