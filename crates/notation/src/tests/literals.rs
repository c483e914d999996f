//! What literals mean, how they print, and what is said about them.

use expect_test::expect;
use zpoly_sets::num::Int;

use super::{describe, printed, read, transcript};
use crate::interpret::{Context, read_literal};
use crate::syntax::{ExprKind, StatementKind};
use crate::{ReadError, Scanner, parse_statement, read_text};

/// The warnings about a literal, or its mistake. The script has set `N` to 4.
fn remarks(source: &str) -> String {
    let text = Scanner::over(source).next_statement().unwrap();
    let mut statement = parse_statement(&text).unwrap();
    let StatementKind::Expression(expr) = &statement.statement.kind else { panic!("no expression") };
    let ExprKind::Literal(literal) = &*expr.kind else { panic!("no literal") };
    let constant = |name: &str| (name == "N").then(|| Int::from(4).into());
    match read_literal(literal, &mut Context { constant: &constant, warnings: &mut statement.warnings }) {
        Err(ReadError::Problem(problem)) => describe(source, &problem),
        _ => statement.warnings.iter().map(|warning| describe(source, warning)).collect(),
    }
}

#[test]
fn spellings_mean_what_they_do_in_iscc() {
    let pairs = [
        ("{ [x] -> [2x mod 3, 2*x//3, x*2//3] }", "{ [x] -> [2*(x mod 3), 2*floor(x/3), floor((2x)/3)] }"),
        ("{ [x] -> [-x mod 3, -x//3] }", "{ [x] -> [-(x mod 3), -floor(x/3)] }"),
        ("{ [-1 mod 5, 0 - 1 mod 5, -7//2, -3^2, 3*-1 mod 5, - -1 mod 5] }", "{ [4, -1, -4, -9, -3, 1] }"),
        ("{ [3*4*11//4//3] }", "{ [6] }"),
        ("{ [x] -> [x = 1 < 2 ? 5 : 6] }", "{ [1] -> [5]; [x] -> [6] : x != 1 }"),
        ("{ [x] : x/2 < 3 and x/3 > 0 }", "{ [3:4] }"),
        ("{ [x] : not x/2 < 3 }", "{ [5:] }"),
        ("{ [x] -> [x/3] }", "{ [x] -> [y] : x = 3y }"),
        ("{ [x, y] -> [x = 1, y > 0 ? 2 : 3] }", "{ [1, 1] -> [2]; [x, y] -> [3] : x != 1 or y != 1 }"),
        ("{ [y] -> [x = 1, y > 0 ? 2 : 3] }", "{ [y] -> [1, 2] : y > 0; [y] -> [1, 3] : y <= 0 }"),
        ("{ [x] -> [x = 3 ? 1 : 2] }", "{ [3] -> [1]; [x] -> [2] : x != 3 }"),
        ("{ [x] -> [(x : x >= 0; 10 : x >= 4)] }", "{ [x = 0:3] -> [x]; [x = 4:] -> [x + 10] }"),
        ("{ [a] -> [7, b = a - 1 : a > 0; a : a <= 0] }", "{ [a = 1:] -> [7, a - 1]; [a = :0] -> [7, a] }"),
        ("{ [a] -> [1 : exists e : a = 2e; 2] }", "{ [a] -> [3 - a mod 2] }"),
        ("{ [x] : ∀ (q = x//4, r : 0 <= r < 2 implies q + r > 0) and x < 9 }", "{ [4:8] }"),
        ("{ [xor(5, 3, 3), xor(-1, 2, 2), xor(9, 9, 0), abs(-3), -7 floordiv 2] }", "{ [6, 1, 0, 3, -4] }"),
        ("{ [x] : x < NaN or x = 1 }", "{ [1] }"),
        ("{ [x] : exists q = [x/4], r = x - 4q : r = 1 }", "{ [x] : x % 4 = 1 }"),
        ("{ [x] : NOT Exists k : x = 2k or x = 1 }", "{ [x] : x mod 2 = 1 and x != 1 }"),
        ("{ [a, b] : a, b <<= 3, 1 }", "{ [:2, *]; [3, :1] }"),
        ("{ Sym = [n] A[n][0:n] | true; }", "[n] -> { A[m, i] : 0 <= i <= m = n }"),
        ("[n = 2:5] -> { : }", "[n] -> { : 2 <= n <= 5 }"),
        ("{ A[10:1:-4, 1:6:2] }", "{ A[a, b] : (a = 10 or a = 6 or a = 2) and (b = 1 or b = 3 or b = 5) }"),
        ("{ [i] -> [2(i + 1), (i - 1)*3, +i, 2 floor(i/2)] }", "{ [i] -> [2i + 2, 3i - 3, i, i - i mod 2] }"),
        ("[n] → < S[i] ↦ T[i − 1] : 0 ≤ i ∧ ¬(i ≥ n) ∧ ∃ e : i == 2e >", "[n] -> { S[i = 0:n - 1:2] -> T[i - 1] }"),
        ("2\n2 3\n1 1 0\n1 -1 2 # a row\n1 3\n0 1 -9\n", "{ [0:2]; [9] }"),
        ("1 6 1 1 1 1\n0 1 -2 -4 1 -1\n", "[p0] -> { [i] -> [o] : exists e : o + p0 = 2i + 4e + 1 }"),
    ];
    for (spelling, meaning) in pairs {
        assert!(read(spelling).is_equal(&read(meaning)).unwrap(), "{spelling} is {}", printed(&read(spelling)));
    }
}

#[test]
fn many_exclusions_mean_what_they_do_one_by_one() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let mut exclusion = || {
            let (form, value) = (rng.choice(["i", "-i", "2i", "i/2", "i - j"]).unwrap(), rng.i32(-12..12));
            match rng.u8(..3) {
                0 => format!("({form} <= {value} or {form} >= {})", value + rng.i32(-1..5)),
                _ => format!("{value} != {form}"),
            }
        };
        let exclusions: Vec<String> = (0..18).map(|_| exclusion()).collect();
        let set = |formula: &str| read(&format!("{{ [i, j = 0:1] : {formula} }}"));
        let one_by_one = exclusions.iter().fold(set("true"), |all, next| all.intersect(&set(next)).unwrap());
        assert!(set(&exclusions.join(" and ")).is_equal(&one_by_one).unwrap(), "{exclusions:?}");
    }
}

#[test]
fn values_print_in_isccs_conventions() {
    let inputs = [
        "{ }",
        "{ : }",
        "[n] -> { : n > 0 }",
        "{ [x] : false }",
        "[n] -> { [x] : 1 <= x <= n - 2 }",
        "{ [a, b, 2a] : b = a + 1 }",
        "{ Edge[V[a] -> V[*]] -> [*] }",
        "{ [x] : x % 3 = 1 }",
        "{ [x] : x % 5 <= 2 }",
        "{ [x] -> [x/3] }",
        "[n] -> { [i, j] : 0 <= j < i and (11 <= i < n or n > 0 and i <= 2) }",
        "[i1, e0] -> { [*, *, i0, ub] : exists a, b, c : i0 = 6a + 10b + 15c and 0 <= a, b, c <= e0 }",
        "{ [a, b] : exists e : a <= 3e <= b }",
        "{ [x] : 0 <= x < 2^64 }",
    ];
    expect![[r#"
        { }
            {  }
        { : }
            {  :  }
        [n] -> { : n > 0 }
            [n] -> {  : n > 0 }
        { [x] : false }
            { [x] : false }
        [n] -> { [x] : 1 <= x <= n - 2 }
            [n] -> { [x] : 0 < x <= -2 + n }
        { [a, b, 2a] : b = a + 1 }
            { [a, b = 1 + a, 2a] }
        { Edge[V[a] -> V[*]] -> [*] }
            { Edge[V[a] -> V[i1]] -> [o0] }
        { [x] : x % 3 = 1 }
            { [x] : (x) mod 3 = 1 }
        { [x] : x % 5 <= 2 }
            { [x] : (x) mod 5 <= 2 }
        { [x] -> [x/3] }
            { [x] -> [o0] : 3o0 = x }
        [n] -> { [i, j] : 0 <= j < i and (11 <= i < n or n > 0 and i <= 2) }
            [n] -> { [i, j] : 0 <= j < i and ((n > 0 and i <= 2) or 11 <= i < n) }
        [i1, e0] -> { [*, *, i0, ub] : exists a, b, c : i0 = 6a + 10b + 15c and 0 <= a, b, c <= e0 }
            [i1, e0] -> { [i0', i1', i0, ub'] : exists (e0', e1: -e0 + i0 <= 5e0' <= i0 and -i0 <= 2e1 <= e0 - i0 and -e0 - 2i0 + 3e0' <= 3e1 <= -2i0 + 3e0') }
        { [a, b] : exists e : a <= 3e <= b }
            { [a, b] : 3*floor((2 + a)/3) <= b }
        { [x] : 0 <= x < 2^64 }
            { [x] : 0 <= x <= 18446744073709551615 }
    "#]].assert_eq(&transcript(&inputs, |text| printed(&read(text))));
}

#[test]
fn mistakes_name_their_cause() {
    let inputs = [
        "[m] -> { [x] : x < n }",
        "[size] -> { [x] : x < sise }",
        "{ [i, j] -> [i*j] }",
        "{ [x] : x^2 <= 25 }",
        "[n] -> { [x] : x mod n = 0 }",
        "{ [x] -> [floor(x/0)] }",
        "{ [x] : x mod (N - 4) = 0 }",
        "{ A[x]; B[x] -> C[x] }",
        "{ [x] : x + 1 }",
        "{ [x] : exists x : x > 0 }",
        "[n, n] -> { }",
        "{ [0:9:0] }",
    ];
    expect![[r#"
        [m] -> { [x] : x < n }
            «n» `n` is not declared (write `[m, n] ->` before the literal for a parameter, or `exists n :` for an unknown)
        [size] -> { [x] : x < sise }
            «sise» `sise` is not declared (did you mean `size`?)
        { [i, j] -> [i*j] }
            «i*j» `i*j` is not affine (multiply a variable only by a constant; between two constraints, put `and`)
        { [x] : x^2 <= 25 }
            «x^2» `x^2` is not affine (`^` is a power; an exclusive or is `xor(a, b, bits)`, and `index(S, "a ^ b")` reads an expression of C)
        [n] -> { [x] : x mod n = 0 }
            «n» a modulus has to be a constant integer (write a number, or a variable that the script has set to one, as in `B := 32;`)
        { [x] -> [floor(x/0)] }
            «0» division by zero
        { [x] : x mod (N - 4) = 0 }
            «(N - 4)» a modulus has to be positive, but this is 0
        { A[x]; B[x] -> C[x] }
            «B[x] -> C[x]» this piece is a map, but the first is a set (the pieces of one literal have to be of one kind)
        { [x] : x + 1 }
            «x + 1» this is a value, where a constraint is needed (compare it with something, as in `... >= 0`)
        { [x] : exists x : x > 0 }
            «x» `x` is already declared (give the variable of `exists` a new name)
        [n, n] -> { }
            «n» the parameter `n` is listed twice
        { [0:9:0] }
            «0» the step of a section cannot be 0
    "#]].assert_eq(&transcript(&inputs, remarks));
}

#[test]
fn a_bad_matrix_names_its_line() {
    let answer = |text: &str| match read_text(text) {
        Err(ReadError::Problem(problem)) => describe(text, &problem),
        other => format!("{other:?}"),
    };
    let inputs = ["2 3\n1 1 0", "1 3\n1 1", "1 3\n2 1 1", "0 9999999999"];
    expect![[r#"
        2 3⏎1 1 0
            «1 1 0» the matrix ends too early
        1 3⏎1 1
            «1 1» this row has 2 entries, not 3
        1 3⏎2 1 1
            «2 1 1» a row starts with 0 for an equality, or 1 for an inequality
        0 9999999999
            «0 9999999999» a matrix can have at most 100000 columns
    "#]]
    .assert_eq(&transcript(&inputs, answer));
}

#[test]
fn traps_get_a_warning() {
    let inputs =
        ["{ [x] -> [2x mod 3] }", "{ [x] : x > 0 x < 5 }", "{ [x] : x > 0, x < 5 }", "{ A[N] }", "[n, N] -> { [0:n] }"];
    expect![[r#"
        { [x] -> [2x mod 3] }
            «2x mod 3» `2x mod 3` is read as `2*(x mod 3)` (for the other meaning, write `(2x) mod 3`)
        { [x] : x > 0 x < 5 }
            «0 x» `0 x` is read as a product (put `and` between two constraints, or `*` between two factors)
        { [x] : x > 0, x < 5 }
            «0, x» `0, x` is a list, and each of its items is compared with both sides (join constraints with `and`, not with `,`)
        { A[N] }
            «N» `N` declares a new variable here, and is not the constant 4 (write `(N)` for the constant)
        [n, N] -> { [0:n] }
            «N» `N` and `n` are different parameters (`N` is never used here)
    "#]].assert_eq(&transcript(&inputs, remarks));
}

#[test]
fn ordinary_literals_get_none() {
    assert_eq!(remarks("[m, M] -> { [i, j, (N)] : 0 <= i, j < m and 0 <= 2 i <= M and (2i) mod N = 2*(j mod 3) }"), "");
}

#[test]
fn the_negation_of_many_cases_does_not_multiply_them() {
    let cases = "j >= 3 and 2 * abs(2 * (abs(2k + 1) mod 4) + 2k) - k + j != 19";
    let negation = zpoly_sets::budget::attempt(100_000, || Ok(read(&format!("{{ [j, k] : not ({cases}) }}"))));
    let difference = read("{ [j, k] }").subtract(&read(&format!("{{ [j, k] : {cases} }}"))).unwrap();
    assert!(negation.unwrap().unwrap().is_equal(&difference).unwrap());
}
