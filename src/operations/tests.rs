//! The operations on the dimensions of rational sets. Those of integer sets are held against plain loops in `api`.

use zpoly_sets::testing::for_each_seed;

use crate::Calculator;

fn assert_equal(calculator: &mut Calculator, left: &str, right: &str) {
    assert_eq!(calculator.run(&format!("({left}) = ({right})")).unwrap(), "True\n", "{left} is not {right}");
}

#[test]
fn a_thin_polygon_has_a_real_shadow() {
    let mut calculator = Calculator::new();
    calculator.run("Thin := { rat: [x, y] : 1 <= 3y <= 2 and x = 2y }; assert empty (integers Thin)").unwrap();
    assert_equal(&mut calculator, r#"project(Thin, "y")"#, "{ rat: [x] : 2 <= 3x <= 4 }");
    assert_equal(&mut calculator, "project(Thin, 0)", "{ rat: [y] : 1 <= 3y <= 2 }");
}

#[test]
fn rational_dimensions_agree_with_maps_that_move_them() {
    for_each_seed(25, |rng| {
        let mut bound = || {
            let [a, b, c, d] = [(); 4].map(|()| rng.i64(-5..=5));
            format!("{a}n + {b}x + {c}y >= {d}")
        };
        let condition = format!("({} and {} and {}) or ({} and {})", bound(), bound(), bound(), bound(), bound());
        let mut calculator = Calculator::new();
        let named = format!("S := [n] -> {{ rat: [x, y] : {condition} }}; T := {{ rat: [x, y, n] : {condition} }}");
        calculator.run(&named).unwrap();
        let cases = [
            (r#"project(S, "x")"#, "{ rat: [x, y] -> [y] }(S)".to_owned()),
            (r#"project(S, "n", "y")"#, "{ rat: [x, y, n] -> [x] }(T)".into()),
            (r#"substitute(S, "n", 3)"#, "{ rat: [x, y, 3] -> [x, y] }(T)".into()),
            (r#"as_variable(S, "n")"#, "T".into()),
            (r#"as_parameter(S, "x")"#, format!("[n, x] -> {{ rat: [y] : {condition} }}")),
            (r#"rename(S, "n", "m")"#, format!("[m] -> {{ rat: [x, y] : {} }}", condition.replace("n +", "m +"))),
            ("flatten (S cross { rat: [1/2] })", "{ rat: [x, y] -> [x, y, 1/2] }(S)".into()),
            ("(spaces (S + { rat: A[1/2] }))[1]", "{ rat: A[1/2] }".into()),
        ];
        for (operation, expected) in cases {
            assert_equal(&mut calculator, operation, &expected);
        }
    });
}
