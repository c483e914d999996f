//! Cache misses and reuse distances, and a SCoP at one size.

mod random;

use std::collections::BTreeMap;
use std::path::Path;

use expect_test::expect;
use fastrand::Rng;
use zpoly::{Calculator, ScopReader};
use zpoly_loops::transform::TileSizes;
use zpoly_scop::from_c::{self, Corners, Input, Options};
use zpoly_scop::{Cache, Method, Scop, name_of};
use zpoly_sets::count::Number;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::solve::Loops;
use zpoly_sets::testing::for_each_seed;

use random::{Instance, Program};

fn read(text: &str) -> Scop {
    let (options, read_file) = (&Options::default(), &|_: &Path| Err(std::io::ErrorKind::NotFound.into()));
    let input = Input { path: Path::new("k.c"), bytes: text.as_bytes(), text, options, read_file };
    from_c::read(&input, Corners::Exclude).unwrap_or_else(|_| panic!("cannot read {text}")).scops.remove(0)
}

/// The instances in the present order.
fn in_order(scop: &Scop) -> Vec<Instance> {
    let mut by_time = BTreeMap::new();
    for part in scop.times().unwrap().parts() {
        let statement: usize = name_of(part.space().input().unwrap())[1..].parse().unwrap();
        for loops in part.disjuncts().iter().map(|set| Loops::over(set).unwrap().unwrap()) {
            let visit = |point: Row| {
                let [counters, time]: [Vec<i64>; 2] = [part.inputs(), part.outputs()]
                    .map(|dims| dims.map(|dim| point.get(dim).to_i64().unwrap()).collect());
                by_time.insert(time, (statement, counters));
                Ok(true)
            };
            loops.for_each(visit).unwrap();
        }
    }
    by_time.into_values().collect()
}

/// A random nest, which is tiled half of the times that it can be, with the distances that a plain stack finds.
struct Case {
    source: String,
    scop: Scop,
    line: i64,
    instances: Vec<Instance>,
    distances: Vec<Vec<Option<usize>>>,
}

impl Case {
    fn random(rng: &mut Rng, depth: usize, extent: i64, reads: usize) -> Case {
        let program = Program::random(rng, depth, extent, reads);
        let (source, line) = (program.source(), [8, 16, 16, 24, 32][rng.usize(..5)]);
        let written = read(&source);
        let tiled = rng.bool().then(|| written.tiled(TileSizes::All(&rng.i64(2..=5).into())).ok());
        let scop = tiled.flatten().unwrap_or(written);
        let instances = in_order(&scop);
        Case { distances: program.distances(&instances, line), source, scop, line, instances }
    }

    /// The cache is so large that some access only just hits or only just misses.
    fn check_misses(&self, rng: &mut Rng, method: Method) {
        let all: Vec<Option<usize>> = self.distances.concat();
        let lines = rng.choice(&all).copied().flatten().map_or(3, |distance| (distance + rng.usize(..2)).max(1));
        let cache = Cache::new(&self.line.into(), &(Int::from(lines) * self.line)).unwrap();
        let misses = self.scop.misses_by(&cache, method).unwrap();
        let expected =
            [all.iter().filter(|it| it.is_none()).count(), all.iter().filter(|it| **it >= Some(lines)).count()];
        assert_eq!(
            [misses.cold, misses.capacity],
            expected.map(Int::from),
            "{lines} lines of {}:\n{}",
            self.line,
            self.source
        );
    }
}

#[test]
fn the_simulation_has_the_misses_of_a_plain_stack() {
    for_each_seed(16, |rng| {
        let (depth, extent) = [(1, 200), (2, 40), (2, 40), (3, 14)][rng.usize(..4)];
        let case = Case::random(rng, depth, extent, 2);
        (0..2).for_each(|_| case.check_misses(rng, Method::Simulation));
    });
}

#[test]
fn the_formulas_have_the_misses_of_a_plain_stack() {
    for_each_seed(4, |rng| Case::random(rng, 2, 20, 1).check_misses(rng, Method::Formulas));
}

#[test]
fn reuse_distances_are_the_depths_in_a_plain_stack() {
    for_each_seed(3, |rng| {
        let case = Case::random(rng, 2, 9, 1);
        let function = case.scop.reuse_distances(&case.line.into()).unwrap();
        for ((statement, counters), distances) in case.instances.iter().zip(&case.distances) {
            let name = format!("S{statement}");
            let part = function.parts().iter().find(|part| name_of(part.space.output().unwrap()) == name);
            for (access, distance) in (0..).zip(distances) {
                let point = Row::from_coefficients(counters.iter().copied().chain([access]).map(Int::from));
                let expected = distance.map(|distance| Number::Finite(Int::from(distance).into()));
                assert_eq!(
                    part.and_then(|part| function.value_at(part, &point)),
                    expected,
                    "{point:?}\n{}",
                    case.source
                );
            }
        }
    });
}

/// What each of `statements` prints or fails with, for the SCoP `P` of some C.
fn answers(source: &str, statements: &[&str]) -> String {
    let mut calculator = Calculator::new();
    let saved = ScopReader::new().parse("k.c", source).unwrap()[0].to_saved().unwrap();
    calculator.run(&format!("P := scop \"{saved}\";")).unwrap();
    let answer =
        |statement: &&str| calculator.run(&format!("{statement};")).unwrap_or_else(|error| format!("{error}\n"));
    statements.iter().map(answer).collect()
}

const PRODUCT: &str = "void f(int n, double A[n][n], double B[n][n], double C[n][n]) {
  for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) for (int k = 0; k < n; k++) S: C[i][j] += A[i][k] * B[k][j];
}";

#[test]
fn the_work_does_not_follow_the_number_of_accesses() {
    // Each access to `B` misses, and the first to each line of `A` in each run of the innermost loop.
    for (size, method) in
        [(1_000_000, Method::Simulation), (1_000_000, Method::Formulas), (1_i64 << 40, Method::Quickest)]
    {
        let (n, cache) = (Int::from(size), Cache::new(&64.into(), &4096.into()).unwrap());
        let misses = read(PRODUCT).substituted("n", &n).unwrap().misses_by(&cache, method).unwrap();
        let eighth = |power: usize| n.pow(power).div_floor(&8.into());
        assert_eq!([&misses.cold + misses.capacity, misses.cold], [eighth(3) * 9 + eighth(2), eighth(2) * 3]);
    }
}

#[test]
fn a_scop_at_one_size_is_saved_and_rewritten_for_that_size() {
    let scop = ScopReader::new().parse("k.c", PRODUCT).unwrap()[0].substitute("n", 20).unwrap().tile(4).unwrap();
    let restored = zpoly::Scop::from_saved(&scop.to_saved().unwrap()).unwrap();
    assert_eq!(restored.domain().unwrap().count().unwrap(), 8000);
    assert_eq!(restored.misses(64, 1024).unwrap(), scop.misses(64, 1024).unwrap());
    assert!(restored.codegen().unwrap().contains("if (!(n == 20))"));
}

#[test]
fn what_is_not_known_is_named() {
    let nest = |parameters: &str, statement: &str| {
        let source = format!("void g(void); void f({parameters}) {{\nfor (int i = 0; i < 64; i++) S: {statement}\n}}");
        answers(&source, &["misses(P, 16, 64)"])
    };
    let outcomes = [
        nest("double *A, int *B", "A[B[i]] = 0;"),
        nest("double *A, double *B", "if (A[i] > 0) B[i] = 0;"),
        nest("double *A, double *B", "B[i] = A[i] > 0 ? A[i + 1] : 0;"),
        nest("double *A, double *B", "B[i] = A[i] > 0 ? A[i] : 0;"),
        nest("double *A, double *B", "B[i] = A[i] > A[i / 4] ? A[i] : A[i % 6];"),
        nest("double *A, double *B", "B[i] = A[i] > A[i % 6] ? A[i] : A[i % 6];"),
        nest("double *restrict A", "A[i] = (g(), 1);"),
        nest("double **A", "A[i][i] = 0;"),
        nest("struct { int x, y; } *A", "A[i].y = 0;"),
        nest("int m, double A[][m]", "A[i][0] = 0;"),
        answers(
            PRODUCT,
            &["misses(P, 64, 64)", "substitute(P, \"m\", 1)", "P := substitute(P, \"n\", 4); misses(P, 0, 64)"],
        ),
        answers(PRODUCT, &["P := substitute(P, \"n\", 4); misses(P, 64, 100)", "misses(P, 4, 64)"]),
        answers(PRODUCT, &["misses(scop({ S[0] -> [0] }, { }, { S[i] -> A[i] }), 64, 64)"]),
    ];
    expect![[r#"
        <input>:1:1: the write to `A` in `S` on line 2 is not exact: it may touch any of several cells
        <input>:1:1: the write to `B` in `S` on line 2 is not exact: data decide whether it happens
        <input>:1:1: the read of `A` in `S` on line 2 is not exact: data decide whether it happens
        (64, 0)
        <input>:1:1: the read of `A` in `S` on line 2 is not exact: data decide whether it happens
        <input>:1:1: the read of `A` in `S` on line 2 is not exact: data decide whether it happens
        <input>:1:1: the accesses of `S` on line 2 are not exact: a function that it calls may make some
        <input>:1:1: the length of a row of `A` is not known
        <input>:1:1: it is not known where `A_y` lies in its structure
        <input>:1:1: the size `m` of `A` is not known
        <input>:1:1: the size `n` is not known
        <input>:1:1: the SCoP has no parameter `m`
        <input>:1:29: a line cannot have 0 bytes
        <input>:1:29: a cache of 100 bytes is not one or more whole lines of 64 bytes
        <input>:1:1: a line of 4 bytes does not hold whole elements of `C`, which have 8
        <input>:1:1: the layout of `A` is not known
    "#]]
    .assert_eq(&outcomes.concat());
}

#[test]
fn sizes_may_be_formulas_and_rows_may_be_flattened_or_private() {
    let clear = |array: &str, cell: &str| {
        let source = format!("void f(int n, int m, {array}) {{ for (int i = 0; i < n; i++) {cell} = 0; }}");
        answers(&source, &[r#"misses(substitute(substitute(P, "m", 3), "n", 16), 64, 64)"#])
    };
    assert_eq!(clear("int A[][(m + 7) / 8 * 8]", "A[i][1]"), "(8, 0)\n");
    assert_eq!(clear("int A[][m * m]", "A[i][1]"), "(9, 0)\n");
    assert_eq!(clear("int *A", "A[i * m + 1]"), "(3, 0)\n");
    let temporary = "double A[8][8];
        void f(void) { for (int i = 0; i < 8; i++) { double t[8];
          for (int j = 0; j < 8; j++) S: t[j] = A[i][j];
          for (int j = 0; j < 8; j++) T: A[i][j] = t[7 - j]; } }";
    let statements =
        ["misses(P, 32, 128)", r#"misses(reverse(P, "i"), 32, 128)"#, r#"misses(distribute(P, "i"), 32, 128)"#];
    expect![[r#"
        (18, 7)
        (18, 7)
        <input>:1:1: this order needs several copies of `t` at once, whose layout is not known
    "#]]
    .assert_eq(&answers(temporary, &statements));
}
