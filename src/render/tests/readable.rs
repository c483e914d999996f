use expect_test::{Expect, expect};

use crate::render::Format;
use crate::render::tests::{format, printed};

/// The readable text of `expression`, which has to read back as the same value, without a warning.
#[track_caller]
fn readable(expression: &str) -> String {
    let text = printed(format(Format::Readable), expression);
    let verdict = printed(format(Format::Isl), &format!("X := {text}; X = ({expression});"));
    assert_eq!(verdict, "True\n", "{expression} is written as {text}");
    text
}

#[track_caller]
fn check(expressions: &[&str], expected: Expect) {
    expected.assert_eq(&expressions.iter().map(|expression| readable(expression)).collect::<String>());
}

#[test]
fn constraints_form_chains_without_negative_terms() {
    check(
        &[
            "[n] -> { [i] : 0 < i <= -2 + n }",
            "[n] -> { [i, j] : i < n and 0 <= j <= i }",
            "[n] -> { [i, j, k] : 0 <= i < j < k < n <= 9 }",
            "[n, m] -> { [i, j, k] : 0 <= i, j < n and 0 <= k < m }",
            "[n] -> { [i, j] : 0 <= i + j < n and i >= 0 and j >= -i + 3 and i - j < 7 }",
            "[n] -> { [i, j] : i, j >= 0 and i + j < n }",
            "{ [i, j] : -1 <= i - j <= 1 and i < 0 }",
            "[n] -> { [t, i] : 32t <= i < 32t + 32 and 0 <= i < n }",
            "[n] -> { [i] : 0 <= i < n and i mod 3 = 1 and (n mod 4 < 2 or n > 20) }",
            "{ [i, j] : (i - j) mod 4 = 1 and 2i = 3j + 5 }",
            "[n] -> { [i] : exists a, b : i = 3a + 5b and 0 <= a <= n and 0 <= b <= n }",
            "[n] -> { : n > 0; }",
            "[n] -> { : }",
            "{ [i] : false }",
            "{ rat: [x, y] : 1 <= 2x <= 3 and x + 1 <= y }",
        ],
        expect![[r#"
            [n] -> { [i] : 1 <= i <= n - 2 }
            [n] -> { [i, j] : 0 <= j <= i < n }
            [n] -> { [i, j, k] : 0 <= i < j < k < n <= 9 }
            [n, m] -> { [i, j, k] : 0 <= i, j < n and 0 <= k < m }
            [n] -> { [i, j] : i >= 0 and 3 <= i + j < n and j >= i - 6 }
            [n] -> { [i, j] : i >= 0 and 0 <= j < n - i }
            { [i, j] : i < 0 and i - 1 <= j <= i + 1 }
            [n] -> { [t, i] : 32t <= i <= 32t + 31 and 0 <= i < n }
            [n] -> { [i] : 0 <= i < n and i mod 3 = 1 and (n >= 21 or n mod 4 <= 1) }
            { [i, j] : 3j = 2i - 5 and i mod 12 = 10 }
            [n] -> { [i] : exists (e0 : i <= 3e0 <= n + i and 5e0 <= 2i <= n + 5e0) }
            [n] -> { : n >= 1 }
            [n] -> { : true }
            { }
            { rat: [x, y] : 1 <= 2x <= 3 and y >= x + 1 }
        "#]],
    );
}

#[test]
fn outputs_are_expressions() {
    check(
        &[
            "{ [x] -> [x mod 4] }",
            "{ S[i, j] -> S[i + 1, j - 1] }",
            "{ [i] -> [t, p] : i = 32t + p and 0 <= p < 32 }",
            "{ [i, j, k] -> [16i + 4j + k] : 0 <= i, j, k < 4 }^-1",
            "{ [i] -> [floor(3i/4), ceil(i/8), (i + 1) mod 10, 1 + (2i) mod 6, (2 - i) mod 5] }",
            "{ [x] -> [4 * (x mod 4) + floor(x/4)] : 0 <= x < 16 }",
            "{ [i, j] -> [floor(i/32), floor(j/32), i mod 32, k] : k > j }",
            "{ [x] -> [y] : x = 3y }",
            "{ [x] -> [max(x, -x)] }",
        ],
        expect![[r#"
            { [x] -> [x mod 4] }
            { S[i, j] -> S[i + 1, j - 1] }
            { [i] -> [t = floor(i/32), p = i mod 32] }
            { [i0] -> [i = floor(i0/16), j = floor(i0/4) mod 4, k = i0 mod 4] : 0 <= i0 <= 63 }
            { [i] -> [floor(3i/4), ceil(i/8), (i + 1) mod 10, 2 * (i mod 3) + 1, (2 - i) mod 5] }
            { [x] -> [4 * (x mod 4) + floor(x/4)] : 0 <= x <= 15 }
            { [i, j] -> [floor(i/32), floor(j/32), i mod 32, k] : k > j }
            { [x] -> [y] : x = 3y }
            { [x] -> [-x] : x < 0; [x] -> [x] : x >= 0 }
        "#]],
    );
}

#[test]
fn polynomials_are_factored_where_that_is_short() {
    check(
        &[
            "card [n, m] -> { [i, j] : 0 < i < n - 1 and 0 < j < m - 1 }",
            "card [n] -> { [i, j] : 0 <= j <= i < n }",
            "sum [n] -> { [i] -> i^2 : 0 <= i <= n }",
            "sum [n] -> { [i] -> i^3 : 0 <= i <= n }",
            "card [n] -> { [i] -> [j, k] : i <= j <= k < n }",
            "card [n] -> { [i, j] : 0 <= i, j < n and i mod 2 = 0 and j mod 2 = 1 }",
            "[n] -> { n^3 - 1 }",
            "[n, m] -> { -2 * n * m * (n^2 + m + 1)/3 }",
            "{ [i] -> i - 4 * floor(i/4) }",
            "{ [i, j] -> (i - 4 * floor(i/4))^2 * j + j^2 }",
            "{ [x] -> x + 4 * floor(x/4) - 12 * floor(x/8) }",
            "[n] -> { -n/2 : n > 0; 7/2 : n < 0 }",
            "[n] -> { max(n^2 - n, 2n) : n > 0 }",
        ],
        expect![[r#"
            [n, m] -> { (n - 2) * (m - 2) : n >= 3 and m >= 3 }
            [n] -> { n * (n + 1)/2 : n >= 1 }
            [n] -> { n * (n + 1) * (2n + 1)/6 : n >= 0 }
            [n] -> { n^2 * (n + 1)^2/4 : n >= 0 }
            [n] -> { [i] -> (n - i) * (n - i + 1)/2 : i < n }
            [n] -> { (n^2 - (n mod 2))/4 : n >= 2 }
            [n] -> { n^3 - 1 }
            [n, m] -> { -2n * m * (n^2 + m + 1)/3 }
            { [i] -> i mod 4 }
            { [i, j] -> j * (i mod 4)^2 + j^2 }
            { [x] -> 8 * (floor(x/4) mod 2) + 4 * floor(x/8) + (x mod 4) }
            [n] -> { -n/2 : n >= 1; 7/2 : n < 0 }
            [n] -> { max(n * (n - 1), 2n) : n >= 1 }
        "#]],
    );
}

fn random_affine(random: &mut fastrand::Rng, names: &[&str], depth: usize) -> String {
    let mut text = random.i64(-3..=4).to_string();
    for _ in 0..random.usize(1..=2) {
        let factor = match random.u8(..5) {
            0 if depth > 0 => format!("floor(({})/{})", random_affine(random, names, depth - 1), random.u8(2..9)),
            1 if depth > 0 => format!("(({}) mod {})", random_affine(random, names, depth - 1), random.u8(2..9)),
            _ => names[random.usize(..names.len())].into(),
        };
        text += &format!(" + {} * {factor}", [1, 1, 1, -1, -1, 2, -3, 4][random.usize(..8)]);
    }
    text
}

#[test]
fn random_maps_read_back() {
    let mut random = fastrand::Rng::with_seed(31);
    for _ in 0..120 {
        let outputs = [0; 2].map(|_| random_affine(&mut random, &["n", "i", "j"], 1));
        let mut condition = String::from("true");
        for _ in 0..random.usize(..5) {
            let [left, right] = [1, 0].map(|depth| random_affine(&mut random, &["n", "i", "j", "k"], depth));
            let sign = ["<", "<=", ">=", "<", "<=", "="][random.usize(..6)];
            condition += &format!(" {} {left} {sign} {right}", if random.u8(..5) == 0 { "or" } else { "and" });
        }
        readable(&format!("[n] -> {{ S[i, j] -> [{}, k] : {condition} }}", outputs[..random.usize(1..=2)].join(", ")));
    }
}

#[test]
fn random_polynomials_read_back() {
    let mut random = fastrand::Rng::with_seed(32);
    for round in 0..150 {
        let depth = [0, 1, 2][round % 3];
        let count = if depth == 2 { 1 } else { random.usize(1..=4 - 2 * depth) };
        let factors: Vec<_> = (0..count).map(|_| random_affine(&mut random, &["n", "i"], depth)).collect();
        let extra = ["", "", " + 1", " - i^2"][random.usize(..4)];
        readable(&format!("[n] -> {{ [i] -> ({})/{}{extra} : i > n }}", factors.join(") * ("), random.u8(1..7)));
    }
}
