//! Generated programs go through Polly, zpoly and Polly again, and still print the same.

use fastrand::Rng;

use crate::Folder;

const KERNELS: usize = 24;
const POLLY: &str = "opt-19 -basic-aa -polly-process-unprofitable -polly-use-llvm-names -polly-only-func=kernel";

/// Loops with stores that are overwritten or change nothing, with subscripts and conditions that depend
/// on data, and with scalars that live across iterations and after the loop.
struct Generator(Rng);

impl Generator {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.0.usize(..choices.len())].into()
    }

    fn cell(&mut self) -> String {
        self.pick(&["X[i]", "X[i]", "Y[i]", "Y[i]", "Z[i]", "X[i + 1]", "Y[0]", "X[I[i]]", "Y[I[i]]"])
    }

    fn value(&mut self) -> String {
        let (cell, scalar) = (self.cell(), self.pick(&["p", "q"]));
        self.pick(&[&cell, &cell, &scalar, &format!("{cell} + {scalar}"), &format!("{cell} / ({scalar} | 1)")])
    }

    fn statement(&mut self, depth: usize) -> String {
        let (cell, value) = (self.cell(), self.value());
        match self.0.usize(..if depth < 2 { 8 } else { 6 }) {
            0 => format!("{cell} = {value};"),
            1 | 2 => format!("{} = {value};", self.pick(&["p", "q"])),
            3 | 4 => format!("{{ unsigned t = Z[i + 2]; {cell} = t + {value}; {cell} = t + {}; }}", self.cell()),
            5 => format!("{{ unsigned t = {cell}; Z[i] = {value}; {} = t; }}", self.cell()),
            _ => {
                let condition = self.pick(&["i > 2", "i > 2", "i < n - 3", "Z[i] % 3"]);
                format!("if ({condition}) {{ {} }}", self.block(depth + 1))
            }
        }
    }

    fn block(&mut self, depth: usize) -> String {
        (0..self.0.usize(1..4)).map(|_| self.statement(depth)).collect::<Vec<_>>().join(" ")
    }

    fn program(&mut self) -> String {
        let mut text = "#include <stdio.h>\nunsigned X[16], Y[16], Z[16], I[16];\n".to_owned();
        let mut calls = String::new();
        for number in 0..KERNELS {
            // The first body has a value whose only reader in the loop is dead, and that is returned.
            let (body, result) = match number {
                0 => ("if (i > 2) { unsigned t = X[i]; Y[i] = t + p; Y[i] = t + Z[i]; } p = X[i];".into(), "p".into()),
                1 => ("X[i] = X[I[i]];".into(), "0".into()),
                _ => (self.block(0), self.pick(&["p", "q", "p + q", "0"])),
            };
            text += &format!(
                "unsigned kernel{number}(long n) {{\n  unsigned p = 1, q = 2;\n  \
                 for (long i = 0; i < n; i++) {{ {body} }}\n  fflush(stdout);\n  return {result};\n}}\n"
            );
            calls += &format!("  show({number}, kernel{number});\n");
        }
        text + "void show(int number, unsigned (*run)(long)) {
                  for (int i = 0; i < 16; i++) X[i] = 100 + i, Y[i] = 300 + 7 * i, Z[i] = 500 + i * i, I[i] = (5 * i + 3) % 8;
                  unsigned digest = run(8);
                  for (int i = 0; i < 16; i++) digest = 31 * (31 * (31 * digest + X[i]) + Y[i]) + Z[i];
                  printf(\"kernel%d %u\\n\", number, digest);
                }\nint main(void) {\n"
            + &calls
            + "}\n"
    }
}

#[track_caller]
fn succeed(folder: &Folder, line: &str) -> String {
    let run = folder.shell(line);
    assert_eq!(run.status, Some(0), "{line}\n{}", run.text);
    run.text
}

fn round_trip(program: &str) {
    let folder = Folder::new();
    folder.write("all.c", program);
    succeed(&folder, "clang-19 -O0 -Xclang -disable-O0-optnone -fno-discard-value-names -S -emit-llvm all.c -o all.ll");
    succeed(&folder, "opt-19 -passes='mem2reg,simplifycfg,polly-prepare' -S all.ll -o ready.ll");
    let expected = succeed(&folder, "clang-19 -w ready.ll -o plain && ./plain");
    let polly = format!("{POLLY} -polly-allow-nonaffine");
    let dump =
        succeed(&folder, &format!("{polly} -polly-print-scops -polly-print-instructions -disable-output ready.ll"));
    folder.write("all.dump", &dump);

    let values = |label: &'static str| dump.lines().filter_map(move |line| line.trim().strip_prefix(label));
    let mut script = "All := read \"all.dump\";\n".to_owned();
    for (number, (function, region)) in values("Function: ").zip(values("Region: ")).enumerate() {
        let file = format!("{function}___{region}.jscop");
        script += &format!("P := All[{number}];\nwrite \"{file}.once\" (simplify P);\n");
        script += &format!("write \"{file}.twice\" (simplify (read \"{file}.once\"));\n");
        script += &format!("write \"{file}.scheduled\" reschedule(P, schedule P);\n");
    }
    assert!(values("Function: ").count() >= KERNELS * 3 / 4, "Polly finds too few SCoPs in\n{program}");
    folder.run(&[], script).prints("");

    for postfix in ["once", "twice", "scheduled"] {
        let import = format!("-polly-import-jscop-postfix={postfix} -polly-import-jscop -polly-codegen");
        succeed(&folder, &format!("{polly} {import} -S ready.ll -o new.ll"));
        let printed = succeed(&folder, "clang-19 -w new.ll -o new && ./new");
        let wrong = printed.lines().zip(expected.lines()).find(|(ours, theirs)| ours != theirs);
        assert!(printed == expected, "{postfix}: {wrong:?} in\n{program}");
    }
}

#[test]
#[ignore = "needs clang-19 and opt-19"]
fn simplified_and_rescheduled_programs_compute_the_same() {
    let rounds = std::env::var("ZPOLY_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    (0..rounds).for_each(|seed| round_trip(&Generator(Rng::with_seed(seed)).program()));
}
