use expect_test::expect;

use crate::eval::{Manner, Value};
use crate::render::Format;
use crate::render::tests::{format, printed};

/// An expression in `i`, `j` and `n`, and its value at each of `points`.
fn random_expression(random: &mut fastrand::Rng, points: &[[i64; 3]], depth: usize) -> (String, Vec<i64>) {
    if depth == 0 {
        let column = random.usize(..3);
        return (["i", "j", "n"][column].into(), points.iter().map(|point| point[column]).collect());
    }
    let ((a, left), (b, right)) = (random_expression(random, points, depth - 1), random_expression(random, points, 0));
    let k = random.i64(2..6);
    let (text, value): (String, fn(i64, i64, i64) -> i64) = match random.u8(..6) {
        0 => (format!("{a} - {b} * {k} + 1"), |a, b, k| a - b * k + 1),
        1 => (format!("{b} + {a} floordiv {k}"), |a, b, k| b + a.div_euclid(k)),
        2 => (format!("{a} ceildiv {k}"), |a, _, k| (a + k - 1).div_euclid(k)),
        3 => (format!("-{a} mod {k} * 2"), |a, _, k| (-a).rem_euclid(k) * 2),
        4 => (format!("3 * {a} mod 0x{k}"), |a, _, k| (3 * a).rem_euclid(k)),
        _ => (format!("{a} floordiv -{k}"), |a, _, k| (-a).div_euclid(k)),
    };
    (format!("({text})"), left.iter().zip(right).map(|(&a, b)| value(a, b, k)).collect())
}

#[test]
fn maps_have_the_values_of_their_expressions_and_read_back() {
    let mut random = fastrand::Rng::with_seed(42);
    for _ in 0..40 {
        let points = [0; 4].map(|_| [0; 3].map(|_| random.i64(-20..20)));
        let (expression, values) = random_expression(&mut random, &points, 2);
        let map = format!("mlir \"affine_map<(i, j)[n] -> ({expression}, j)>\"");
        let written = printed(format(Format::Mlir), &map);
        for text in [map.clone(), format!("mlir \"{}\"", written.trim_end())] {
            for ([i, j, n], value) in points.iter().zip(&values) {
                let script = format!(
                    "M := {text}; M([n] -> {{ [{i}, {j}] : n = {n} }}) = [n] -> {{ [{value}, {j}] : n = {n} }}"
                );
                assert_eq!(printed(format(Format::Isl), &script), "True\n", "{script}");
            }
        }
    }
}

#[test]
fn sets_and_domains_read_back() {
    for value in [
        "[n] -> { [i, j] : 0 <= j <= i < n and (i + j) mod 3 = 1 }",
        "{ [i] : false }",
        "{ [i, j] }",
        "{ [i, j] -> [32i + j] : 0 <= i, j < 32 }^-1",
        "[n] -> { [i] -> [i/2] : i < n }",
    ] {
        let script = format!("mlir \"{}\" = ({value})", printed(format(Format::Mlir), value).trim_end());
        assert_eq!(printed(format(Format::Isl), &script), "True\n", "{script}");
    }
}

#[test]
fn a_module_gives_its_attributes_in_order() {
    let module = r#"
        // An affine_map<(d0) -> in a comment, or in a string, is none.
        #affine_map = affine_map<(d0)[N] -> (d0 + N, // the row
                                             7)>
        func.func @f(%n: index) attributes { note = "affine_set<\" affine_set<" } {
          affine.if affine_set<(x.y, min) : (x.y <= min)>(%n, %n) { }
        }"#;
    let text = |union| Value::Set(Clone::clone(union)).phrase(Manner::FOR_PEOPLE).unwrap().into_text() + "\n";
    expect![[r#"
        [N] -> { [d0] -> [N + d0, 7] }
        { [x_y, min'] : min' >= x_y }
    "#]]
    .assert_eq(&zpoly_notation::mlir::read(module).unwrap().iter().map(text).collect::<String>());
    let error = zpoly_notation::mlir::read(&module.replace("7)", "7 7)")).err().unwrap();
    expect!["line 4: expected `,` or `)` after `7`, but found `7`"].assert_eq(&error.to_string());
}

#[test]
fn mistakes_name_their_cause() {
    let texts = [
        "func.func @f()",
        "affine_map<(d0) -> (d0 / 4)>",
        "affine_map<(d0) -> (d0 + )>",
        "affine_map<(d0) -> (d0)",
        "affine_map<(d0) : (d0 >= 0)>",
        "affine_set<(d0) : (d0 > 0)>",
        "affine_map<(d0, d0) -> ()>",
        "affine_map<(d0) -> (d1)>",
        "affine_map<(d0)[s0] -> (1 + d0 * s0 * 2)>",
        "affine_map<(d0)[s0] -> (d0 mod s0)>",
        "affine_map<(d0) -> (d0 floordiv 0)>",
        "affine_map<(d0) -> (d0 mod -2)>",
        "(d0) -> (99999999999999999999)",
    ];
    let script = texts.map(|text| format!("mlir \"{text}\";")).concat();
    expect![[r#"
        error: the MLIR has no `affine_map<...>` or `affine_set<...>`, and no layout of Triton
          help: write one as MLIR does: affine_map<(d0)[s0] -> (d0 floordiv 4 + s0)>
        error: expected `,` or `)` after `affine_map<(d0) -> (d0`, but found `/`
          help: MLIR writes `floordiv`, `ceildiv` and `mod`
        error: expected a name or a number after `affine_map<(d0) -> (d0 +`, but found `)`
        error: expected `>` after `affine_map<(d0) -> (d0)`
        error: expected `->` after `affine_map<(d0)`, but found `:`
        error: expected `>=`, `<=` or `==` after `affine_set<(d0) : (d0`, but found `>`
        error: `d0` is declared twice
        error: `d1` is neither a dimension nor a symbol
        error: `d0 * s0` is not affine: one factor has to be a constant
        error: `d0 mod s0` is not affine: the divisor has to be a constant
        error: `d0 floordiv 0` divides by 0
        error: `d0 mod -2` has a negative modulus, which MLIR leaves undefined
        error: `99999999999999999999` does not fit in MLIR's 64 bits
    "#]]
    .assert_eq(&printed(format(Format::Isl), &script));
    assert!(zpoly_notation::mlir::read(&"(".repeat(100_000)).is_err());
}

#[test]
fn names_that_mlir_refuses_are_mended_and_read_back() {
    let value = "[symbol, n'] -> { [floordiv, ceildiv', size, i32] : floordiv + ceildiv' + size + i32 = symbol + n' }";
    let written = printed(format(Format::Mlir), value);
    expect![[r#"
        affine_set<(floordiv., ceildiv$, size, i32)[symbol., n$] : (floordiv. - symbol. - n$ + ceildiv$ + size + i32 == 0)>
    "#]].assert_eq(&written);
    assert_eq!(printed(format(Format::Isl), &format!("mlir \"{}\" = ({value})", written.trim_end())), "True\n");
    expect![[r#"
        ["affine_map", 1]
        error: 9223372036854775808 does not fit in MLIR's 64 bits
        error: 9223372036854775808 does not fit in MLIR's 64 bits
    "#]]
    .assert_eq(&printed(format(Format::Mlir), "(\"affine_map\", 1); 2^63; { [i] -> [i + 2^63] }"));
}
