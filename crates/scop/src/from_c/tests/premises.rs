use expect_test::{Expect, expect};

use super::{Corners, kernel, read_with};
use crate::Scop;
use crate::source::Test;

const NEST: &str = "for (int i = 0; i < N; i++) x[i] = 0;";

/// What the model rests on, and what rules out new loops or threads.
fn conditions(scop: &Scop) -> String {
    let (source, mut parts) = (scop.source().unwrap(), Vec::new());
    for premise in &source.premises {
        parts.push(match &premise.test {
            Some(Test::Preprocessor(condition)) => format!("#if {condition}"),
            Some(Test::Spelling { or_number: true, .. }) => format!("{} (any number)", premise.words),
            _ => premise.words.clone(),
        });
    }
    let name = |position: usize| &source.variables[position].name;
    parts.extend(source.overlaps.iter().map(|&(a, b)| format!("{} ~ {}", name(a), name(b))));
    let temporaries = source.variables.iter().filter(|it| it.c_name == "t");
    parts.extend(temporaries.map(|it| format!("t is {}", if it.is_live_out { "live" } else { "dead" })));
    parts.extend(source.obstacle.iter().map(|cause| format!("kept: {cause}")));
    parts.extend(source.obstacle_to_threads(0..source.statements.len()).map(|cause| format!("one thread: {cause}")));
    if parts.is_empty() { "nothing".into() } else { parts.join("; ") }
}

#[track_caller]
fn check(files: &[String], expected: Expect) {
    let shown = |text: &String| match read_with(text, &[], Corners::Exclude) {
        Ok(scops) => conditions(&scops[0]) + "\n",
        Err(message) => message + "\n",
    };
    expected.assert_eq(&files.iter().map(shown).collect::<String>());
}

/// A function that has `before` and `after` around the region `body`.
fn around(top: &str, before: &str, body: &str, after: &str) -> String {
    format!("{top}\nvoid f(int n, double *x) {{ {before}\n#pragma scop\n{body}\n#pragma endscop\n{after}\n}}")
}

#[test]
fn each_value_of_a_macro_that_the_model_uses_is_a_premise() {
    let tops = [
        "#define N 8",
        "#ifndef N\n#define N (4 + 4)\n#endif",
        "#if ~0U > 0xffffffff && -1 < 0 && 1 << 40 && (1 || 1 / 0)\n#define N 1\n#else\n#define N 2\n#endif",
        "#include <stdbool.h>\n#if true\n#define N 1\n#else\n#define N 2\n#endif",
        "#define N 1\n#pragma push_macro(\"N\")\n#undef N\n#define N 2\n#pragma pop_macro(\"N\")",
        "#define N 1\n%:undef N\n#def\\\nine N 1\\ \n2",
        "#include <limits.h>\n#define N SHRT_MAX",
        "#ifdef BIG\nenum { N = 9 };\n#else\nenum { N = 3 };\n#endif",
        "#ifndef SIZE\n#define SIZE 4\n#endif\nstatic const int N = SIZE;",
        "#ifndef SIZE\n#define SIZE 4\n#endif\nstatic const int N = SIZE;\n#undef SIZE",
        "int N;\n#define N (N + 1)",
        "char N;",
        "enum side { LEFT, RIGHT } N;",
    ];
    check(
        &tops.map(|top| around(top, "", NEST, "")),
        expect![[r#"
        `N` is `8`
        `N` is `(4 + 4)`
        `N` is `1`
        `N` is `1`
        `N` is `1`
        `N` is `12`
        #if (N) == (32767)
        #if !defined BIG
        `SIZE` is `4`
        `SIZE` is `4`; kept: line 8: the model assumes that `SIZE` is `4`, which the new code could not test
        `N` is `(N + 1)`; kept: line 5: `N` is also a macro
        #if !defined __CHAR_UNSIGNED__
        an `enum` has 32 bits
    "#]],
    );
}

#[test]
fn a_guess_matters_where_it_can_change_the_model() {
    let (nest, call) =
        ("for (int i = 0; i < n; i++) { t = x[i]; x[i] = t; }", "for (int i = 0; i < n; i++) x[i] = g(1);");
    let log = "#ifdef DEBUG\n#define LOG(v) printf(\"%g\", v)\n#else\n#define LOG(v)\n#endif";
    let files = [
        around("", "double t;", nest, "#if 0\nt++;\n#endif"),
        around("", "double t;", nest, "#ifdef DEBUG\nputs(\"done\");\n#endif"),
        around("", "double t;", nest, "#ifdef DEBUG\nprintf(\"%g\", t);\n#endif"),
        around(log, "double t;", nest, "LOG(t);"),
        around(log, "", "for (int i = 0; i < n; i++) LOG(x[i]);", ""),
        around("#include <absent.h>", "double t;", nest, "DUMP;"),
        around("", "double t;", nest, "for (t = 0; t < 3; t++) x[0] += t;"),
        around("double t;", "\n#ifdef OWN\ndouble t;\n#endif", nest, ""),
        around("#ifdef SINGLE\ntypedef float real;\n#else\ntypedef double real;\n#endif", "real t;", nest, ""),
        around("int count;\ndouble g(double v) {\n#ifdef COUNT\ncount++;\n#endif\nreturn v; }", "", call, ""),
        around("double g(double v) { return v; }\n#ifdef OTHER\n#define g(v) x[0]\n#endif", "", call, ""),
        around("#ifndef K\n#define K 1.5\n#endif", "", "for (int i = 0; i < n; i++) x[i] = K;", ""),
        around("#include <math.h>\n#include <absent.h>", "", "for (int i = 0; i < n; i++) x[i] = sqrt(x[i]);", ""),
        kernel("#ifndef N\n#define N 8\n#endif\n#define MATRIX(A) A[N][N]\n", "double MATRIX(A)", "A[1][2] = 0;"),
    ];
    check(
        &files,
        expect![[r#"
        t is dead
        t is dead
        t is live
        `LOG(t)` is empty; t is live
        `LOG(x[i])` is empty
        x ~ t; t is live
        t is dead
        #if !defined OWN; t ~ x; t is live
        #if !defined SINGLE; t is dead
        #if !defined COUNT
        #if !defined g
        `K` is `1.5` (any number)
        #if !defined sqrt
        `A[][]` is a `double`
    "#]],
    );
}

#[test]
fn pragmas_and_places_keep_a_region_as_it_is() {
    let nest = "for (int i = 0; i < n; i++) x[i] = 0;";
    let files = [
        around("", "\n#pragma omp parallel for", nest, ""),
        around("", "\n#ifdef _OPENMP\n#pragma omp for\n#endif", nest, ""),
        around("#ifdef _OPENMP\n#define FOR _Pragma(\"omp for\")\n#else\n#define FOR\n#endif", "FOR", nest, ""),
        around("", "\n#pragma omp simd\nfor (int r = 0; r < 2; r++) {", nest, "}"),
        around("", "", &format!("x[0] = 1;\n#pragma GCC unroll 4\n{nest}"), ""),
        around("#ifdef TIME\n#define START() int t0 = 1\n#else\n#define START()\n#endif", "", "x[0] = 1; START();", ""),
        around("", "\n#pragma STDC FP_CONTRACT OFF", nest, ""),
        around("", "", "for (int i = 0; i < n; i++) x[i] = __LINE__;", ""),
        around("enum { K = 3 };", "", "for (int i = 0; i < n; i++) { x[i] = K; double K = 1; x[i] += K; }", ""),
        around("", "", "for (int i = 0; i < n; i++) { volatile double v = 1; x[i] = v; }", ""),
    ];
    check(
        &files,
        expect![[r#"
        kept: line 3: `#pragma omp parallel for` is about the loops as they are written
        kept: line 4: `#pragma omp for` is about the loops as they are written
        `FOR` is empty; kept: line 6: `_Pragma` is about the loops as they are written
        kept: line 3: `#pragma omp simd` is about the loops as they are written
        kept: line 5: `#pragma GCC unroll 4` is about the loops as they are written
        `START()` is empty; kept: line 8: another definition of a macro may declare or use a name that would move
        nothing
        kept: line 4: `__LINE__` depends on its place in the file
        kept: line 4: the region declares `K`, and also needs another `K`
        kept: line 4: `v` cannot be declared at another place; one thread: line 4 has a volatile access
    "#]],
    );
}

#[test]
fn what_belongs_to_a_thread_rules_out_threads() {
    let with = |top: &str, value: &str| around(top, "", &format!("for (int i = 0; i < n; i++) x[i] = {value};"), "");
    let files = [
        with("#include <errno.h>\n#include <math.h>", "sqrt(x[i])"),
        with("#include <errno.h>\nint failed(void) { return errno; }", "sqrt(x[i])"),
        with("#include <errno.h>\nint failed(void) { return errno; }", "fabs(x[i])"),
        with("void up(void) { fesetround(2048); }", "1"),
        with("static thread_local int seed; int next(void) { return seed++; }", "next()"),
        with("double scale;\n#ifdef _OPENMP\n#pragma omp threadprivate(scale)\n#endif\n", "scale"),
        with("double g(void) { double room[100000]; return room[0] = 1; }", "g()"),
    ];
    check(
        &files,
        expect![[r#"
        nothing
        one thread: line 5 calls `sqrt`, which may set `errno`, which the program can see
        nothing
        one thread: the file uses `fesetround`, and each thread has its own floating-point environment
        one thread: line 4 calls `next`, which touches the thread-local `seed`
        scale ~ x; one thread: line 8 depends on the thread-local `scale`
        one thread: line 4 calls `g`, which may need more room for `room` than a thread's stack has
    "#]],
    );
}

#[test]
fn pointers_are_apart_only_where_c_says_so() {
    let copy = "for (i = 0; i < 9; i++) p[i] = q[i];";
    let files = [
        kernel("", "int i, double *restrict p, double *q", copy),
        kernel("double *restrict q;", "int i, double *p", copy),
        kernel("int i;", "int *p, int *restrict q", copy),
        kernel("char *q;", "int i, char *p", copy),
        around("", "int i; double q[9], *p = q;", copy, ""),
        around("", "int i; double q[9], *p = x;", copy, ""),
    ];
    check(
        &files,
        expect![[r#"
        nothing
        q ~ p
        i ~ p
        q ~ p; p ~ q_itself
        q ~ p
        nothing
    "#]],
    );
}

#[test]
fn a_declaration_that_is_not_understood_makes_its_name_unknown() {
    let nest = "for (int i = 0; i < n; i++) x[i] = v;";
    let files = [
        around("double w; extern double v __attribute__((alias(\"w\")));", "", nest, ""),
        around("typedef float __attribute__((vector_size(16))) four; four v;", "", nest, ""),
        around("double v;", "_Atomic(double) v;", nest, ""),
        around("double v;", "real (*v)[2] = 0;", nest, ""),
        around("enum { WIDE = 1L << 40 } v;", "", nest, ""),
        around("double v; void g(void) { typedef int v; }", "", "for (int i = 0; i < n; i++) x[i] = (v) + 1;", ""),
    ];
    check(
        &files,
        expect![[r#"
        4: `v` has the type `double with alias`, which zpoly does not know
        4: `v` has the type `four`, which zpoly does not know
        4: `v` has a declaration that zpoly cannot read
        4: `v` has a declaration that zpoly cannot read
        4: `v` has the type `enum`, which zpoly does not know
        v ~ x
    "#]],
    );
}

#[test]
fn a_bare_nest_has_assumed_variables() {
    let files = [
        "for (i = 0; i < N; i++) for (j = 0; j < i; j++) A[i][j] += alpha * x[j];",
        "#define N 9\nconstant T;\ndouble a[N];\n#pragma scop\nfor (t = 0; t < T; t++) a[1] += a[0];\n#pragma endscop",
    ];
    check(
        &files.map(String::from),
        expect![[r#"
        `i` is an `int`; `i` is no macro; `N` is an `int`; `N` is no macro, or a number (any number); `j` is an `int`; `j` is no macro; `A` is an array of numbers with 2 subscripts; `A` is no macro; `alpha` is a number; `alpha` is no macro, or a number (any number); `x` is an array of numbers with 1 subscript; `x` is no macro; no variable is thread-local; i ~ A; i ~ x; N ~ A; j ~ A; j ~ x; A ~ alpha; A ~ x
        `t` is an `int`; `t` is no macro; `T` is an `int`; `T` is no macro, or a number (any number); no variable is thread-local; t is live
    "#]],
    );
}
