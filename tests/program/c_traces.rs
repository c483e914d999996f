//! The model of generated C against the trace of the compiled program.

use fastrand::Rng;

use crate::Folder;

const KERNELS: usize = 24;
const SETTINGS: [(i32, u32); 3] = [(5, 3), (0, 0), (-3, 7)];

/// `HIT` is a write for zpoly, and for the compiler it prints that write.
const HEADER: &str = "
#include <stdio.h>
#include <stdlib.h>
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define floord(n, d) (((n) < 0) ? -((-(n) + (d) - 1) / (d)) : (n) / (d))
static inline int larger(int a, int b) { if (a > b) return a; return b; }
#ifdef TRACE
#define HIT(name, format, cell, ...) printf(#name \"[\" format \"] -> A[%ld]; \", __VA_ARGS__, (long) (cell))
#else
#define HIT(name, format, cell, ...) name: A[cell] = 0
#endif
";

/// Loops over integers of mixed types, with the operators and idioms whose meaning in C is easy to get wrong.
struct Generator {
    rng: Rng,
    statements: usize,
}

impl Generator {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.rng.usize(..choices.len())].into()
    }

    fn term(&mut self, names: &[&str], depth: usize) -> String {
        if depth == 0 || self.rng.usize(..4) == 0 {
            return self.pick(&[names, names, &["n", "m", "2", "-1"]].concat());
        }
        let (a, b) = (self.term(names, depth - 1), self.term(names, 0));
        let forms = [
            "(A + B)",
            "(A - B)",
            "(A - 2)",
            "(A / 2)",
            "(A / -3)",
            "(A % 3)",
            "(A >> 1)",
            "(A & 3)",
            "(A & ~1)",
            "~A",
            "(2 * A)",
            "MIN(A, B)",
            "larger(A, B)",
            "floord(A, 3)",
            "(int) A",
            "(long) A",
            "(unsigned char) A",
            "(A > 1 ? B : 0)",
            "(A == B)",
            "abs(A)",
        ];
        let letter = |c: char| {
            if c == 'A' {
                a.clone()
            } else if c == 'B' {
                b.clone()
            } else {
                c.into()
            }
        };
        self.pick(&forms).chars().map(letter).collect()
    }

    fn condition(&mut self, names: &[&str]) -> String {
        format!("{} {} {}", self.term(names, 1), self.pick(&["<", "<=", ">", "!=", "=="]), self.term(names, 0))
    }

    fn for_loop(&mut self, outer: &[&str]) -> String {
        let name = ["i", "j"][outer.len()];
        let names = [outer, &[name]].concat();
        let (of_type, start) = (self.pick(&["int", "int", "long", "unsigned", "short"]), self.term(outer, 1));
        let (start, also) = (format!("(int) {start} % 5 + 4"), self.condition(&names));
        let header = match self.rng.usize(..6) {
            0 => format!("{of_type} {name} = {start}; {name}-- > 0;"),
            1 => format!("{of_type} {name} = {start}; {name} >= 2; {name} -= 2"),
            2 => format!("{of_type} {name} = 0; {name} < 7 && {also}; {name}++"),
            3 => format!("{of_type} {name} = 1; {name} + 1 < {start}; {name} = {name} + 3"),
            _ => format!("{of_type} {name} = 0; {name} != 4; ++{name}"),
        };
        let body: String = (0..self.rng.usize(1..3)).map(|_| self.item(&names)).collect();
        format!("for ({header}) {{\n{body}}}\n")
    }

    fn item(&mut self, names: &[&str]) -> String {
        match self.rng.usize(..6) {
            0 | 1 if names.len() < 2 => self.for_loop(names),
            2 => format!("if ({}) continue;\n{}", self.condition(names), self.hit(names, names)),
            3 => format!("if ({}) {} else {}", self.condition(names), self.hit(names, names), self.hit(names, names)),
            4 => format!("{{ const int k = {}; {} }}\n", self.term(names, 1), self.hit(names, &["k"])),
            _ => self.hit(names, names),
        }
    }

    fn hit(&mut self, counters: &[&str], names: &[&str]) -> String {
        self.statements += 1;
        let format = vec!["%ld"; counters.len()].join(", ");
        let values: Vec<_> = counters.iter().map(|name| format!("(long) {name}")).collect();
        let cell = self.term(names, 2);
        format!("HIT(H{}, \"{format}\", {cell}, {});\n", self.statements, values.join(", "))
    }
}

fn compare(seed: u64) {
    let (folder, mut generator) = (Folder::new(), Generator { rng: Rng::with_seed(seed), statements: 0 });
    let (mut all, mut calls) = (HEADER.to_owned(), String::new());
    for number in 0..KERNELS {
        let loops = generator.for_loop(&[]);
        let kernel =
            format!("void kernel{number}(int n, unsigned m, char *A) {{\n#pragma scop\n{loops}#pragma endscop\n}}\n");
        folder.write(&format!("{number}.c"), format!("{HEADER}{kernel}"));
        all += &kernel;
        calls.extend(SETTINGS.map(|(n, m)| format!("kernel{number}({n}, {m}, 0); puts(\"\");\n")));
    }
    folder.write("all.c", format!("{all}int main(void) {{\n{calls}}}\n"));
    let traced = folder.shell("cc -w -DTRACE all.c -o traced && ./traced");
    assert_eq!(traced.status, Some(0), "{}", traced.text);
    let traces: Vec<&str> = traced.text.lines().collect();
    for (number, traces) in traces.chunks(SETTINGS.len()).enumerate() {
        let mut script = format!("W := (parse_file \"{number}.c\")[1] ->* {{ A[x] }};\n");
        for ((n, m), trace) in SETTINGS.iter().zip(traces) {
            script += &format!("C := [n, m] -> {{ : n = {n} and m = {m} }}; assert (W * C) = ({{ {trace} }} * C);\n");
        }
        let run = folder.run(&["--no-warnings"], script.replace("({  } * C)", "(W - W)"));
        assert_eq!(
            (run.status, run.text.as_str()),
            (Some(0), ""),
            "{}",
            &folder.read(&format!("{number}.c"))[HEADER.len()..]
        );
    }
}

#[test]
fn the_model_has_the_writes_that_the_compiled_program_makes() {
    (0..std::env::var("ZPOLY_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())).for_each(compare);
}
