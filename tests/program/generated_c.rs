//! Generated loops, compiled by the system's C compiler and run.

use std::fmt::Write;

use super::{Folder, finish, run};

/// Compiles the loops that `script` prints, and returns what they call. `params` and `statements` are
/// the identifiers that the loops are expected to use. Each parameter is 2.
fn calls(script: &str, params: &[&str], statements: &[&str]) -> String {
    let mut source = String::from(
        "int printf(const char *, ...);
        #define min(a, b) ((a) < (b) ? (a) : (b))
        #define max(a, b) ((a) > (b) ? (a) : (b))
        #define floord(n, d) ((n) < 0 ? -((-(n) + (d) - 1) / (d)) : (n) / (d))\n",
    );
    for name in statements {
        writeln!(source, r#"static void {name}(int i) {{ printf("{name}(%d) ", i); }}"#).unwrap();
    }
    source += "int main(void) {\n";
    params.iter().for_each(|name| writeln!(source, "int {name} = 2;").unwrap());
    source += &(run(&["-e", script], "").text + "}\n");
    let folder = Folder::new();
    folder.write("loops.c", &source);
    finish(folder.command("cc", &["-Wall", "-Werror", "loops.c", "-o", "loops"]), b"").prints("");
    finish(folder.command(folder.path("loops"), &[]), b"").text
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
