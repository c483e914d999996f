//! Generated loops and index expressions, compiled by the system's C compiler and run.

use std::fmt::Write;

use fastrand::Rng;
use zpoly_sets::testing::for_each_seed;

use super::{Folder, finish, run};

const PRELUDE: &str = "int printf(const char *, ...);
    #define min(a, b) ((a) < (b) ? (a) : (b))
    #define max(a, b) ((a) > (b) ? (a) : (b))
    #define floord(n, d) ((n) < 0 ? -((-(n) + (d) - 1) / (d)) : (n) / (d))\n";

/// Compiles the loops that `script` prints, and returns what they call. `params` and `statements` are
/// the identifiers that the loops are expected to use. Each parameter is 2.
fn calls(script: &str, params: &[&str], statements: &[&str]) -> String {
    let mut source = String::new();
    for name in statements {
        writeln!(source, r#"static void {name}(int i) {{ printf("{name}(%d) ", i); }}"#).unwrap();
    }
    source += "int main(void) {\n";
    params.iter().for_each(|name| writeln!(source, "int {name} = 2;").unwrap());
    source += &(run(&["-e", script], "").text + "}\n");
    output_of(&source, &["-Wall", "-Werror"])
}

fn output_of(source: &str, flags: &[&str]) -> String {
    let folder = Folder::new();
    folder.write("main.c", format!("{PRELUDE}{source}"));
    finish(folder.command("cc", &[flags, &["main.c", "-o", "main"]].concat()), b"").prints("");
    finish(folder.command(folder.path("main"), &[]), b"").text
}

#[test]
fn reserved_words_are_renamed() {
    for word in ["double", "int", "for", "asm", "typeof", "linux", "_Bool", "__LINE__", "__attribute__"] {
        let renamed = format!("{word}_");
        let as_parameter = format!("codegen [{word}] -> {{ S[i] : 0 <= 2i <= {word} }}");
        assert_eq!(calls(&as_parameter, &[&renamed], &["S"]), "S(0) S(1) ");
        assert_eq!(calls(&format!("codegen {{ {word}[7] }}"), &[], &[&renamed]), format!("{renamed}(7) "));
    }
    assert_eq!(calls("codegen { min[1] }", &[], &["min_"]), "min_(1) ");
}

#[test]
fn renamed_names_clash_with_no_other() {
    let script = "codegen [n', n_prime, int, int_] -> {
        S'[i] : 0 <= i < n', n_prime; S_prime[int]; int[int_]; n_prime[3]; c0[4] }";
    let params = ["n_prime_", "n_prime", "int__", "int_"];
    let statements = ["S_prime_", "S_prime", "int___", "n_prime__", "c0"];
    assert_eq!(calls(script, &params, &statements), "S_prime_(0) S_prime_(1) S_prime(2) c0(4) int___(2) n_prime__(3) ");
}

/// An expression in `row` and `col`, of the kind that stands in kernels.
fn subscript(rng: &mut Rng, depth: usize) -> String {
    let Some(below) = depth.checked_sub(1) else { return ["row", "col", "(col - 3)"][rng.usize(..3)].into() };
    let (a, b) = (subscript(rng, below), subscript(rng, below));
    let number = ["1", "2", "3", "4", "6", "7u", "8", "0x1c"][rng.usize(..8)];
    match rng.usize(..12) {
        0 => format!("({a} * {number} + {b})"),
        1 => format!("({a} {} {number})", ["/", "%"][rng.usize(..2)]),
        2 => format!("({a} {} {})", ["<<", ">>"][rng.usize(..2)], rng.usize(..4)),
        3 => format!("({a} {} {}{number})", ["&", "|", "^"][rng.usize(..3)], ["", "~"][rng.usize(..2)]),
        4 => format!("({}){a}", ["unsigned char", "int", "long", "short"][rng.usize(..4)]),
        5 => format!("({a} & {number} ? 24 : 0)"),
        6 => format!("({a} < {number} ? {b} : -{a})"),
        7 => format!("({a} {} {b})", ["&", "|"][rng.usize(..2)]),
        8 => format!("({a} << 3 | ({b} & 7))"),
        _ => format!("({a} ^ ({b} & {number}))"),
    }
}

/// The values of each expression for the rows below 4 and the columns below 8, each on a line.
fn values_in_c(expressions: &[&str], flags: &[&str]) -> String {
    let table = |expression: &&str| {
        format!(
            r#"for (int row = 0; row < 4; row++) for (int col = 0; col < 8; col++)
                printf("[%d, %d] -> [%ld]; ", row, col, (long)({expression}));
            printf("\n");"#
        )
    };
    output_of(&format!("int main(void) {{ {} }}", expressions.iter().map(table).collect::<String>()), flags)
}

#[test]
fn a_subscript_and_its_printed_form_have_the_values_that_c_gives_them() {
    for_each_seed(2, |rng| {
        let pasted: Vec<String> = (0..12).map(|_| subscript(rng, 2)).collect();
        let values = values_in_c(&Vec::from_iter(pasted.iter().map(String::as_str)), &["-w"]);
        let mut script = String::new();
        for (expression, pairs) in pasted.iter().zip(values.lines()) {
            let map = format!("M := index({{ [row, col] : 0 <= row < 4 and 0 <= col < 8 }}, \"{expression}\");");
            writeln!(script, "{map} assert (scan M) = {{ {pairs} }}; M;").unwrap();
        }
        let printed = run(&["--format", "C"], &script).text;
        assert_eq!(printed.lines().count(), pasted.len(), "{printed}");
        // The printed expressions have no casts, and leave the type of their variables to the caller.
        let widened = printed.replace("row", "(long)row").replace("col", "(long)col");
        assert_eq!(values_in_c(&Vec::from_iter(widened.lines()), &["-w"]), values, "{pasted:?}\n{printed}");
    });
}

#[test]
fn a_swizzle_is_written_with_the_operators_of_c() {
    let swizzles = ["row * 8 + (col ^ (row << 1))", "(row * 8 + col) ^ (row >> 1) ^ 5", "9 * row + (col ^ col >> 1)"];
    let script =
        swizzles.map(|it| format!("index({{ [row, col] : 0 <= row < 4 and 0 <= col < 8 }}, \"{it}\");")).concat();
    let printed = run(&["--format", "C"], script).text;
    expect_test::expect![[r#"
        8 * row + (col ^ (row << 1)) /* where 0 <= row <= 3 and 0 <= col <= 7 */
        8 * row + ((row >> 1) ^ col ^ 5) /* where 0 <= row <= 3 and 0 <= col <= 7 */
        9 * row + (col ^ (col >> 1)) /* where 0 <= row <= 3 and 0 <= col <= 7 */
    "#]]
    .assert_eq(&printed);
    assert_eq!(values_in_c(&Vec::from_iter(printed.lines()), &["-Wall", "-Werror"]), values_in_c(&swizzles, &["-w"]));
}
