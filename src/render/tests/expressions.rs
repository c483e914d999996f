//! Functions in C and MLIR, and every value in SMT-LIB.

use expect_test::expect;

use super::{Format, check, format, printed};

const FUNCTIONS: &str = "
    { [i, j] -> [32i + j] : 0 <= i, j < 32 }^-1;
    [n] -> { S[i', int] -> A[ceil(i'/4) + n, (i' - int) mod 3] };
    { [x] -> [max(x, -x)] };
    { [x] -> [y] : x = 3y };
    { [x] -> [2^70] };
    { A[x] -> [x]; B[x] -> [x] };
    { [x] -> [y] : y > x };";

#[test]
fn c() {
    check(
        format(Format::C),
        FUNCTIONS,
        expect![[r#"
            {i0 / 32, i0 % 32} /* where 0 <= i0 <= 1023 */
            {n + floord(i_prime + 3, 4), ((i_prime - int_) % 3 + 3) % 3}
            x >= 0 ? x : -x
            floord(x, 3) /* where x mod 3 = 0 */
            1180591620717411303424
            error: the format `C` holds one space, and this value has 2
              help: pick one, as in `X * { A[x] -> [o0] }`
            error: the map gives some input several outputs, so it has no index expressions
              help: `lexmin M` picks one of them, and `wrap M` is the set of all pairs
        "#]],
    );
}

#[test]
fn mlir() {
    let others = "[n] -> { S[0:n, j] : j mod 2 = 1 }; { [0:2]; [7] }; [n] -> { : n > 0 }; (1, True); { [i] -> i };";
    check(
        format(Format::Mlir),
        &[FUNCTIONS, others].concat(),
        expect![[r#"
            affine_map<(d0) -> (d0 floordiv 32, d0 mod 32)> // where affine_set<(d0) : (d0 >= 0, 1023 - d0 >= 0)>
            affine_map<(i$, int)[n] -> (n + (i$ ceildiv 4), (i$ - int) mod 3)>
            [ affine_map<(x) -> (x)> // where affine_set<(x) : (x >= 0)>
            , affine_map<(x) -> (-x)> // where affine_set<(x) : (-x - 1 >= 0)>
            ]
            affine_map<(x) -> (x floordiv 3)> // where affine_set<(x) : (x mod 3 == 0)>
            error: 1180591620717411303424 does not fit in MLIR's 64 bits
            error: the format `mlir` holds one space, and this value has 2
              help: pick one, as in `X * { A[x] -> [o0] }`
            error: the map gives some input several outputs, so it has no index expressions
              help: `lexmin M` picks one of them, and `wrap M` is the set of all pairs
            affine_set<(d0, j)[n] : ((j + 1) mod 2 == 0, d0 >= 0, n - d0 >= 0)>
            [ affine_set<(d0) : (d0 >= 0, 2 - d0 >= 0)>
            , affine_set<(d0) : (d0 - 7 == 0)>
            ]
            affine_set<()[n] : (n - 1 >= 0)>
            [1, true]
            error: the format `mlir` has no form for a polynomial
              help: the formats `isl`, `table` and `json` can show every value
        "#]],
    );
}

#[test]
fn smtlib() {
    let script = "
        [n] -> { S[i, let] : 0 <= i < n and (i + let) mod 3 = 1; S[i'] : i' < -2 or i' = n };
        { S[i] -> A[j] : exists a, b : j = 3a + 5b and 0 <= a, b <= i };
        card [n] -> { [i, j] : 0 <= j <= i < n };
        [n] -> { min(n, 3 - n^2) : n > 0 };
        ({ rat: [x] : 1 <= 2x }, { }, -3, True);
        card { [i] : i > 0 };
        \"text\";";
    check(
        format(Format::Smtlib),
        script,
        expect![[r#"
        (define-fun in_S ((n Int) (|i'| Int)) Bool (or (<= (+ |i'| 3) 0) (= n |i'|)))
        (define-fun in_S!1 ((n Int) (i Int) (let!! Int)) Bool (let ((q!0 (div (+ let!! i) 3))) (and (= (+ let!! i) (+ (* 3 q!0) 1)) (<= 0 i) (<= (+ i 1) n))))
        (define-fun in_S_to_A ((i Int) (j Int)) Bool (exists ((e!0 Int)) (and (<= j (* 3 e!0)) (<= (* 2 j) (+ (* 5 e!0) i)) (<= (* 3 e!0) (+ j i)) (<= (* 5 e!0) (* 2 j)))))
        (define-fun value ((n Int)) Real (ite (<= 1 n) (/ (to_real (+ (* n n) n)) 2.0) 0.0))
        (define-fun value ((n Int)) Int (ite (<= 1 n) (let ((a! (+ (* (- 1) n n) 3)) (b! n)) (ite (<= a! b!) a! b!)) 0))
        (define-fun in_set ((x Real)) Bool (<= 1 (* 2 x)))
        (define-fun in_set!1 () Bool false)
        (define-fun value () Int (- 3))
        (define-fun value!3 () Bool true)
        error: SMT-LIB has no number `infty`
        error: the format `smtlib` has no form for a string
          help: the formats `isl`, `table` and `json` can show every value
    "#]],
    );
}

#[test]
fn the_tables_in_the_manual_are_real() {
    let mut checked = 0;
    for section in include_str!("../../../docs/notations.md").split("\n## ") {
        let form = if section.starts_with("Writing MLIR") { Format::Mlir } else { Format::C };
        let rows =
            section.lines().filter_map(|line| line.strip_prefix("| `")?.strip_suffix("` |")?.split_once("` | `"));
        for (value, text) in rows {
            assert_eq!(printed(format(form), value).trim_end(), text);
            checked += 1;
        }
    }
    assert_eq!(checked, 6);
}

#[test]
fn a_fraction_stays_exact() {
    let shown = [Format::C, Format::Smtlib, Format::Latex, Format::Json].map(|form| printed(format(form), "-7 / 2"));
    expect![[r#"
        -7.0/2
        (define-fun value () Real (/ (to_real (- 7)) 2.0))
        -\frac{7}{2}
        {"type":"fraction","text":"-7/2","numerator":-7,"denominator":2}
    "#]]
    .assert_eq(&shown.concat());
}

#[test]
fn the_result_of_function_has_each_form() {
    let function = "function ({ [i, j] -> [4i + j] : 0 <= i < 2 and 0 <= j < 4 }^-1)";
    let forms = [Format::Readable, Format::Latex, Format::C, Format::Mlir, Format::Smtlib];
    let plot = printed(format(Format::Isl), "plot (function { [i, j] -> [2i + j] : 0 <= i, j < 2 })");
    expect![[r#"
        { [i0] -> [floor(i0/4), i0 mod 4] : 0 <= i0 <= 7 }
        \{\, i_{0} \to (\left\lfloor \frac{i_{0}}{4} \right\rfloor, i_{0} \bmod 4) \mid 0 \le i_{0} \le 7 \,\}
        {i0 / 4, i0 % 4} /* where 0 <= i0 <= 7 */
        affine_map<(d0) -> (d0 floordiv 4, d0 mod 4)> // where affine_set<(d0) : (d0 >= 0, 7 - d0 >= 0)>
        (define-fun in_map ((i0 Int) (i Int) (j Int)) Bool (and (= i0 (+ j (* 4 i))) (<= 0 i) (<= i0 (+ (* 4 i) 3)) (<= i 1) (<= (* 4 i) i0)))
        i \ j │ 0 1
        ──────┼────
            0 │ 0 1
            1 │ 2 3
        [i, j] -> [o0]: 4 points, 4 values from 0 to 3
    "#]].assert_eq(&(forms.map(|form| printed(format(form), function)).concat() + &plot));
}

#[test]
fn c_divides_integers_only_where_nothing_is_cut_off() {
    check(
        format(Format::C),
        "{ [i] -> i/2 }; { [i] -> i/2 : i mod 2 = 0 }; { [i] -> (i^2 + i)/2 }; { [i] -> (i^2 + 1)/2 : i mod 3 = 1 };
         min([n] -> { [i] : n <= i <= 5 }, [n] -> { [i] -> i });",
        expect![[r#"
            (i)/2.0L
            (-i + 2 * floord(i, 2) == 0) ? ((i)/2) : 0
            (i + i * i)/2
            (1 - i + 3 * floord(i, 3) == 0) ? ((1 + i * i)/2.0L) : 0
            (5 - n >= 0) ? (n) : (long double)NAN
        "#]],
    );
}
