//! The report, `parallel_loops`, `parallelize` and `optimize` judge the loops of random C programs alike.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::Value as Json;
use zpoly::{Format, Scop, ScopReader};
use zpoly_sets::testing::for_each_seed;

/// A scalar, or a cell `array[i + di][j + dj]`. Outside the inner loop, `j` is 1.
#[derive(Clone, Copy)]
enum Operand {
    Scalar(&'static str),
    Cell(&'static str, i32, i32),
}

/// `target = sources[0] + sources[1];`
struct Assignment {
    target: Operand,
    sources: [Operand; 2],
}

/// A loop over `i` with assignments before, in and after a loop over `j`.
struct Program {
    parts: [Vec<Assignment>; 3],
    /// Whether the function returns `u`. Nothing reads `t` after the loops.
    returns_u: bool,
}

impl Operand {
    fn random(rng: &mut Rng, scalars: &[&'static str], arrays: &[&'static str]) -> Operand {
        if !scalars.is_empty() && rng.bool() {
            return Operand::Scalar(scalars[rng.usize(..scalars.len())]);
        }
        let mut offset = || [0, 0, 0, 0, 0, 0, -1, 1][rng.usize(..8)];
        let (di, dj) = (offset(), offset());
        Operand::Cell(arrays[rng.usize(..arrays.len())], di, dj)
    }

    fn text(self, j: &str) -> String {
        match self {
            Operand::Scalar(name) => name.into(),
            Operand::Cell(array, di, dj) => format!("{array}[i + {di}][{j} + {dj}]"),
        }
    }

    fn at(self, i: i32, j: i32) -> (&'static str, Option<[i32; 2]>) {
        match self {
            Operand::Scalar(name) => (name, None),
            Operand::Cell(array, di, dj) => (array, Some([i + di, j + dj])),
        }
    }
}

impl Program {
    fn random(rng: &mut Rng) -> Program {
        let mut readable = if rng.usize(..5) == 0 { vec!["t"] } else { Vec::new() };
        let parts = [rng.usize(1..=2), rng.usize(..=2), rng.usize(..=1)].map(|count| {
            let assignment = |_| {
                let sources = [(); 2].map(|()| Operand::random(rng, &readable, &["A", "B", "C", "C"]));
                let target = Operand::random(rng, &["t", "u"], &["A", "B"]);
                readable.extend(if let Operand::Scalar(name) = target { Some(name) } else { None });
                Assignment { target, sources }
            };
            (0..count).map(assignment).collect()
        });
        Program { parts, returns_u: rng.usize(..4) == 0 }
    }

    fn text(&self) -> String {
        let lines = |part: usize, j: &str| -> String {
            let line = |Assignment { target, sources: [a, b] }: &Assignment| {
                format!("{} = {} + {};\n", target.text(j), a.text(j), b.text(j))
            };
            self.parts[part].iter().map(line).collect()
        };
        format!(
            "double f(int n, double A[restrict n][n], double B[restrict n][n], double C[restrict n][n]) {{
             double t = 0, u = 0;
             #pragma scop
             for (int i = 1; i < n - 1; i++) {{\n{} for (int j = 1; j < n - 1; j++) {{\n{} }}\n{} }}
             #pragma endscop
             return {};
             }}",
            lines(0, "1"),
            lines(1, "j"),
            lines(2, "1"),
            if self.returns_u { "u" } else { "0" }
        )
    }

    /// By running it: no two iterations of `i` share a written cell or a result, and none passes a scalar on.
    fn is_outer_loop_parallel(&self) -> bool {
        let (mut users, mut last_writers) = (BTreeMap::<_, BTreeSet<i32>>::new(), BTreeMap::new());
        for i in 1..5 {
            let steps = [(0, 1)].into_iter().chain((1..5).map(|j| (1, j))).chain([(2, 1)]);
            for (assignment, j) in steps.flat_map(|(part, j)| self.parts[part].iter().map(move |it| (it, j))) {
                for source in assignment.sources.map(|source| source.at(i, j)) {
                    if last_writers.get(&source).is_some_and(|&writer| writer != i) {
                        return false;
                    }
                    users.entry(source).or_default().insert(i);
                }
                users.entry(assignment.target.at(i, j)).or_default().insert(i);
                last_writers.insert(assignment.target.at(i, j), i);
            }
        }
        let mut outliving = last_writers.keys().filter(|(name, cell)| cell.is_some() || *name == "u" && self.returns_u);
        outliving.all(|written| users[written].len() == 1)
    }
}

fn reported_loops(scop: &Scop) -> Vec<Json> {
    let report: Json = serde_json::from_str(&scop.report(Format::Json).unwrap()).unwrap();
    report["loops"].as_array().unwrap().clone()
}

#[test]
fn all_verdicts_on_a_loop_agree() {
    let (with_copies, in_order) = (Cell::new(0), Cell::new(0));
    for_each_seed(40, |rng| {
        let program = Program::random(rng);
        let text = program.text();
        let scop = ScopReader::new().parse("f.c", &text).unwrap().remove(0);
        let (loops, parallel) = (reported_loops(&scop), scop.parallel_loops().unwrap());
        for reported in &loops {
            let name = reported["name"].as_str().unwrap();
            assert_eq!(reported["parallel"], parallel.iter().any(|it| it == name), "{name} in {text}");
            assert_eq!(reported["parallel"], scop.parallelize(name).is_ok(), "{name} in {text}");
        }
        assert_eq!(loops[0]["parallel"], program.is_outer_loop_parallel(), "{text}");
        let optimized = scop.optimize().unwrap().to_string();
        for remark in optimized.lines().skip(1) {
            assert!(loops[0]["parallel"] == false || remark.contains("threads on"), "{remark} for {text}");
            if let Some((_, rest)) = remark.split_once("i carries a dependence on ") {
                let carrier = Json::from(rest.split(',').next());
                assert!(loops[0]["carries"].as_array().unwrap().contains(&carrier), "{remark} for {text}");
            }
        }
        with_copies.set(with_copies.get() + usize::from(loops[0]["private"].get(0).is_some()));
        in_order.set(in_order.get() + usize::from(loops[0]["parallel"] == false));
    });
    assert!(with_copies.get() >= 5 && in_order.get() >= 5, "{with_copies:?} and {in_order:?}");
}

#[test]
fn the_report_names_the_temporaries_that_need_copies() {
    let text = "void f(int n, double *restrict A, double *restrict B) {
      double t;
      for (int i = 0; i < n; i++) { double own = A[i]; t = own * 2; B[i] = t + 1; }
    }";
    let scop = ScopReader::new().parse("f.c", text).unwrap().remove(0);
    assert!(scop.report(Format::Isl).unwrap().contains("parallel, with a private t │"));
}
