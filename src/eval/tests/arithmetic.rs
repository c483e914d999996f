//! The precedence of the binary operators, and the migration of functions that were saved without one.

use expect_test::expect;
use fastrand::Rng;
use zpoly_sets::num::{Int, Ratio};
use zpoly_sets::testing::for_each_seed;

use super::run;
use crate::eval::migration::{FIRST_HEADING, migrated};

/// A first number, and each further one after its operator.
struct Run(i64, Vec<(&'static str, i64)>);

fn ratio(number: i64) -> Ratio {
    Int::from(number).into()
}

fn applied(left: Ratio, operator: &str, right: Ratio) -> Ratio {
    let rounded = || Ratio::from((&left / &right).floor());
    match operator {
        "+" => &left + &right,
        "-" => &left - &right,
        "*" => &left * &right,
        "/" => &left / &right,
        "//" => rounded(),
        _ => &left - &(&rounded() * &right),
    }
}

impl Run {
    fn random(rng: &mut Rng, operators: &[&'static str]) -> Run {
        let steps = (0..rng.usize(..6)).map(|_| (operators[rng.usize(..operators.len())], rng.i64(1..9))).collect();
        Run(rng.i64(0..9), steps)
    }

    fn text(&self, operand: impl Fn(i64) -> String) -> String {
        self.1.iter().fold(operand(self.0), |text, (operator, next)| format!("{text} {operator} {}", operand(*next)))
    }

    fn left_to_right(&self) -> Ratio {
        self.1.iter().fold(ratio(self.0), |left, (operator, next)| applied(left, operator, ratio(*next)))
    }

    /// The last `+` or `-` is applied last.
    fn value(&self) -> Ratio {
        let Some(last) = self.1.iter().rposition(|(operator, _)| matches!(*operator, "+" | "-")) else {
            return self.left_to_right();
        };
        let (operator, start) = self.1[last];
        applied(Run(self.0, self.1[..last].to_vec()).value(), operator, Run(start, self.1[last + 1..].to_vec()).value())
    }
}

const WITH_FRACTIONS: &[&str] = &["+", "-", "*", "/", "//"];
const WHOLE: &[&str] = &["+", "-", "*", "//", "mod", "%"];

fn verdict(holds: bool) -> &'static str {
    if holds { "True" } else { "False" }
}

#[test]
fn numbers_agree_with_a_plain_evaluator() {
    for_each_seed(150, |rng| {
        let [left, right] = [WITH_FRACTIONS, WHOLE].map(|operators| Run::random(rng, operators));
        let (a, b, order) =
            (left.text(|k| k.to_string()), right.text(|k| k.to_string()), left.value().cmp(&right.value()));
        let tests = [order.is_lt(), order.is_le(), order.is_eq(), order.is_ne(), order.is_ge(), order.is_gt()];
        let script = ["<", "<=", "=", "!=", ">=", ">"].map(|sign| format!("{a} {sign} {b};")).concat();
        let expected = format!("{}\n{}\n{}\n", left.value(), right.value(), tests.map(verdict).join("\n"));
        assert_eq!(run(&[], &format!("{a}; {b}; {script}")), expected, "{a}; {b}");
    });
}

#[test]
fn counts_agree_with_a_plain_evaluator() {
    for_each_seed(40, |rng| {
        let sum = Run::random(rng, &["+", "-", "*"]);
        let text = sum.text(|k| if k % 2 == 0 { k.to_string() } else { format!("card [n] -> {{ [1:{k}n] }}") });
        let script = format!("Q := {text} + [n] -> {{ 0 }}; number (Q @ [n] -> {{ : n = 1 }})");
        assert_eq!(run(&[], &script), format!("{}\n", sum.value()), "{text}");
    });
}

#[test]
fn only_a_run_that_keeps_the_order_of_iscc_is_warned_of() {
    let script = r#"A := { [1] }; B := { [2] }; F := [n] -> { n };
        1 + 2 * 3; A + B = B + A; "ab" = "a" + "b"; False = True * False; 1 + 2 * ub { [i = 0:3] -> i };
        A + B * B; F + F * [n] -> { : n > 5 }; True + True * False; A <= A + B * A;
        A <= B * (B <= A); A = A + " so far"; "area: " + 2 * 3"#;
    expect![[r#"
        7
        True
        True
        True
        7
        «*» `+` is applied before `*`, as operators go from left to right (write `a + (b * c)` or `(a + b) * c` to say which you mean)
        { [2] }
        «*» `+` is applied before `*`, as operators go from left to right (write `a + (b * c)` or `(a + b) * c` to say which you mean)
        [n] -> { 2 * n : n >= 6 }
        «*» `+` is applied before `*`, as operators go from left to right (write `a + (b * c)` or `(a + b) * c` to say which you mean)
        False
        «*» `+` is applied before `*`, as operators go from left to right (write `a + (b * c)` or `(a + b) * c` to say which you mean)
        True
        «*» `<=` is applied before `*`, as operators go from left to right (write `a <= (b * c)` or `(a <= b) * c` to say which you mean)
        False
        «+» `=` is applied before `+`, as operators go from left to right (write `a = (b + c)` or `(a = b) + c` to say which you mean)
        "True so far"
        «*» `*` cannot take a string and an integer (`+` is applied before `*`, as operators go from left to right:
        write `a + (b * c)` or `(a + b) * c` to say which you mean)
    "#]].assert_eq(&run(&[], script));
}

#[test]
fn a_function_of_the_first_format_still_goes_from_left_to_right() {
    for_each_seed(60, |rng| {
        let (body, limit) = (Run::random(rng, WHOLE), rng.i64(0..9));
        let text = body.text(|k| k.to_string());
        let script = format!(
            "{FIRST_HEADING}0\nf() := {text};\ng() := do {text}; end;\nh() := if {text} < {limit} then 1 else ({text}, 0)[0] end;
            f(); g(); h();"
        );
        let value = body.left_to_right();
        let chosen = if value < ratio(limit) { Ratio::ONE } else { value.clone() };
        assert_eq!(run(&[], &script), format!("{value}\n{value}\n{chosen}\n"), "{script}");
    });
}

#[test]
fn a_migration_adds_only_the_parentheses_that_matter() {
    let script = "f(a, b) := a * b + 1 = b + a * 2; # a + b * c
g(a) := where 1 + a * 2 >= a + 1 * 3 and a > 0;
h(a) := (x + 1 * 2 for x in 1..a - 1 * 2 if not x < 1 + (a + 1 * 2));
k(a) := do a + 1 * 2 end;
r := [n] -> { rat: [] : false };";
    expect![[r#"
        f(a, b) := ((a * b + 1 = b) + a) * 2; # a + b * c
        g(a) := where (1 + a) * 2 >= (a + 1) * 3 and a > 0;
        h(a) := ((x + 1) * 2 for x in 1..(a - 1) * 2 if not (x < 1) + ((a + 1) * 2));
        k(a) := do (a + 1) * 2 end;
        r := [n] -> { rat: A[] -> [] }({ rat: [] });"#]]
    .assert_eq(&migrated(script));
}
