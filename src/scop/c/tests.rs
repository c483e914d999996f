use std::io;
use std::path::Path;

use expect_test::{Expect, expect};

use super::{Corners, Input, Options};
use crate::notation::ReadError;
use crate::scop::source::{Role, Scope};
use crate::scop::{Formula, Scop};

const HEADERS: [(&str, &str); 3] = [
    ("sizes.h", "#pragma once\n#ifndef N\n# define N 40\n#endif\ntypedef float real;\n"),
    (
        "tools/bench.h",
        "#include <stdlib.h>
         #ifdef VARIABLE_SIZES
         # define SELECT(fixed, variable) variable
         #else
         # define SELECT(fixed, variable) fixed
         #endif
         #define MATRIX(name, R, C, r, c) name[SELECT(R, r) + 0][SELECT(C, c) + 0]
         #define CONSTANT(x) x##f
         extern void *allocate(unsigned long long int count, int size);",
    ),
    ("broken.h", "\n#if 1\n"),
];

/// The SCoPs of a file, or the line and the cause of its error.
fn read_with(text: &str, defines: &[&str], corners: Corners) -> Result<Vec<Scop>, String> {
    let read_file = |path: &Path| {
        let header = HEADERS.iter().find(|(name, _)| Path::new(name) == path);
        header.map(|(_, text)| text.to_string()).ok_or(io::Error::from(io::ErrorKind::NotFound))
    };
    let options =
        Options { include_folders: vec!["tools".into()], defines: defines.iter().map(|it| it.to_string()).collect() };
    let input =
        Input { path: Path::new("k.c"), bytes: text.as_bytes(), text, options: &options, read_file: &read_file };
    super::read(&input, corners).map_err(|error| {
        let ReadError::Problem(problem) = error else { panic!("{text} gives no place") };
        let help = problem.help.map(|help| format!(" ({help})")).unwrap_or_default();
        format!("{}: {}{help}", text[..problem.span.start].split('\n').count(), problem.message)
    })
}

/// A file whose region is `body`, which starts on line 3.
fn kernel(before: &str, parameters: &str, body: &str) -> String {
    format!("{before} void f({parameters}) {{\n#pragma scop\n{body}\n#pragma endscop\n}}")
}

/// Each statement's domain and accesses, and whatever else the source notes.
fn describe(scop: &Scop) -> String {
    let inside = |formula: &Formula| formula.text.split_once("{ ").unwrap().1.trim_end_matches(" }").to_owned();
    let (source, mut lines) = (scop.source().unwrap(), Vec::new());
    for (statement, written) in scop.statements.iter().zip(&source.statements) {
        lines.push(inside(statement.domain.as_ref().unwrap()));
        for (position, access) in statement.accesses.iter().enumerate() {
            let hidden = if position < written.visible_accesses { "" } else { "hidden " };
            let cells = inside(&access.relation);
            lines.push(format!("  {hidden}{} {}", access.action.name(), cells.split_once("-> ").unwrap().1));
        }
    }
    for assumption in source.assumptions.iter().filter(|assumption| !assumption.is_remote) {
        lines.push(format!("assumes{} ({})", inside(&Formula::of(&assumption.condition).unwrap()), assumption.reason));
    }
    lines.extend(source.obstacle.iter().map(|obstacle| format!("obstacle at {obstacle}")));
    lines.join("\n") + "\n"
}

#[track_caller]
fn check_as(corners: Corners, texts: &[String], expected: Expect) {
    let shown = |text: &String| match read_with(text, &[], corners) {
        Ok(scops) => scops.iter().map(describe).collect(),
        Err(message) => message + "\n",
    };
    expected.assert_eq(&texts.iter().map(shown).collect::<String>());
}

#[track_caller]
fn check(before: &str, parameters: &str, bodies: &[&str], expected: Expect) {
    check_as(
        Corners::Exclude,
        &bodies.iter().map(|body| kernel(before, parameters, body)).collect::<Vec<_>>(),
        expected,
    );
}

const ARRAYS: &str = "int n, int m, double A[restrict n][m], double *restrict x, int *restrict at";

#[test]
fn control_that_depends_on_data_stays_inside_a_statement() {
    let bodies = [
        "for (int i = 0; i < n; i++) if (i > 0 && x[i - 1] > 0) { double t = x[i]; Inner: x[0] = t; } else x[i] = 1;",
        "for (int i = 0; i < n; i++) x[i] = i == 0 ? A[0][0] : x[i - 1] > 0 ? (A[i][1] = 2) : 3;",
        "for (int i = 0; i < n; i++) if (at[i]) for (int j = i; j < m; j++) A[i][j] = 0;",
        "for (int i = 0; i < n; i++) A[i][at[i]] += x[at[i]];",
    ];
    check(
        "",
        ARRAYS,
        &bodies,
        expect![[r#"
        Inner[i] : 0 <= i < n
          read x[-1 + i] : i > 0
          read x[i] : i > 0
          may-write x[0] : i > 0
          may-write x[i]
        S_0[i] : 0 <= i < n
          read A[0, 0]
          read x[-1 + i] : i > 0
          may-write A[i, 1] : i > 0
          write x[i]
        S_0[i] : 0 <= i < n
          read at[i]
          may-write A[i, o1] : i <= o1 < m
        S_0[i] : 0 <= i < n
          read at[i]
          read x[o0]
          read A[i, o1] : o1 >= 0
          may-write A[i, o1] : o1 >= 0
    "#]],
    );
}

#[test]
fn flattened_rows_are_split_where_that_is_right() {
    let nest = |body: &str| format!("for (int i = 1; i < n; i++) for (int j = 0; j < m; j++) {body}");
    let bodies = [
        nest("x[i * m + j] = x[m * (i - 1) + j] + x[i * m + m - 1 - j] + x[j + i * m - m];"),
        nest("x[(m + 2) * i + j + 1] = 0;"),
        nest("for (int k = 0; k < n; k++) { int cell = (i * m + j) * n + k; x[cell] = x[(n - 1) * m * n + k]; }"),
        nest("x[i * n + j] = 0;"),
        nest("x[i * m + j + 1] = 0;"),
        nest("x[i * j] = x[j];"),
    ];
    check(
        "",
        ARRAYS,
        &bodies.each_ref().map(String::as_str),
        expect![[r#"
        S_0[i, j] : 0 < i < n and 0 <= j < m
          read x[-1 + i, j]
          read x[i, -1 + m - j]
          write x[i, j]
        S_0[i, j] : 0 < i < n and 0 <= j < m
          write x[i, 1 + j]
        S_0[i, j, k] : 0 < i < n and 0 <= j < m and 0 <= k < n
          write cell[]
        S_1[i, j, k] : 0 < i < n and 0 <= j < m and 0 <= k < n
          read x[-1 + n, 0, k]
          read cell[]
          write x[i, j, k]
        S_0[i, j] : 0 < i < n and 0 <= j < m
          write x[i, j]
        assumes : (n <= 1 and m > n) or m <= n (line 3: the rows of `x` overlap)
        S_0[i, j] : 0 < i < n and 0 <= j < m
          may-write x[o0]
        S_0[i, j] : 0 < i < n and 0 <= j < m
          read x[j]
          may-write x[o0]
    "#]],
    );
    check_as(
        Corners::Cover,
        &[kernel("", ARRAYS, &bodies[3])],
        expect![[r#"
        S_0[i, j] : 0 < i < n and 0 <= j < m
          may-write x[o0]
    "#]],
    );
}

#[test]
fn unsigned_arithmetic_wraps_around() {
    let bodies = [
        "for (size_t i = 0; i + 1 < n; i++) x[i] = x[i + 1];",
        "for (size_t i = 1; i < n - 1; i++) x[i] = 0;",
        "for (unsigned i = 0; i < 9; i++) if (i - 1 < 3) x[i] = 0;",
        "for (size_t i = n; i-- > 0;) x[i] = 0;",
        "for (unsigned i = 5; i >= 0; i--) x[i] = 0;",
        "for (unsigned char i = 0; i < n; i++) x[i] = 0;",
        "for (size_t i = n - 1; i < n; i--) x[i] = 0;",
    ];
    check(
        "",
        "size_t n, double *x",
        &bodies,
        expect![[r#"
        S_0[i] : 0 <= i <= -2 + n
          read x[1 + i]
          write x[i]
        S_0[i] : 0 < i <= -2 + n
          write x[i]
        assumes : n > 0 (line 3: an integer wraps around)
        S_0[i] : 0 < i <= 3
          write x[i]
        S_0[i] : 0 <= i < n
          write x[i]
        3: the counter `i` may wrap around
        3: the counter `i` may wrap around
        3: the counter `i` may wrap around
    "#]],
    );
    check_as(
        Corners::Cover,
        &[kernel("", "size_t n, double *x", bodies[1])],
        expect![[r#"
        S_0[i] : i > 0 and ((n <= 0 and i <= 18446744073709551614 + n) or i <= -2 + n)
          write x[i]
    "#]],
    );
}

#[test]
fn a_loop_ends_where_its_condition_first_fails() {
    let before = "enum { TILE = 4 }; static const int HALF = TILE / 2;";
    let bodies = [
        "for (int i = 0; i < n && i != 5; i++) x[i] = 0;",
        "for (int i = 0; i != n; i++) x[i] = 0;",
        "for (int t = 0; t < n; t += TILE) { const int end = min(t + TILE, n); for (int i = t; i < end; i += HALF) x[i] = 0; }",
        "for (int i = ceil((double) m / (double) 4); i <= floor((double) (n - 1) / (double) 4); i++) x[i] = 0;",
        "for (int i = 0; i < n; i++) { if (i == m) continue; x[i] = 0; }",
    ];
    check(
        before,
        ARRAYS,
        &bodies,
        expect![[r#"
        S_0[i] : 0 <= i <= 4 and i < n
          write x[i]
        S_0[i] : 0 <= i < n
          write x[i]
        assumes : n >= 0 (line 3: the loop over `i` never ends)
        S_0[t] : (t) mod 4 = 0 and 0 <= t < n
          write end[]
        S_1[t, i] : (t) mod 4 = 0 and (i) mod 2 = 0 and t >= 0 and t <= i < n and i <= 3 + t
          write x[i]
        S_0[i] : m <= 4i < n
          write x[i]
        S_0[i] : 0 <= i < n and (i > m or i < m)
          write x[i]
    "#]],
    );
}

#[test]
fn a_function_of_the_file_means_what_its_body_says() {
    let before = "static int min(int a, int b) { return a > b ? a : b; }";
    check(
        before,
        ARRAYS,
        &["for (int i = 0; i < min(n, 4); i++) x[i] = 0;"],
        expect![[r#"
        S_0[i] : i >= 0 and ((n >= 4 and i < n) or (n <= 3 and i <= 3))
          write x[i]
    "#]],
    );
}

#[test]
fn calls_touch_their_arguments_and_what_they_can_reach() {
    let before = "double G[9], total; int size; double dot(const double *, double *); double mix(double) __attribute__((const)); \
                  static double square(double v) { return v * v; } static void add(double v) { total += square(v); } \
                  static void grow(void) { size++; }";
    let bodies = [
        "x[0] = mix(sqrt(square(G[1]))) + frexp(x[1], &at[2]);",
        "for (int i = 0; i < n; i++) G[i] = dot(A[i], x);",
        "add(x[0]); x[1] = total; printf(\"%f\", G[0]);",
        "for (int i = 0; i < size; i++) grow();",
        "for (int i = 0; i < size; i++) unknown();",
    ];
    check(
        before,
        ARRAYS,
        &bodies,
        expect![[r#"
        S_0[]
          read G[1]
          read x[1]
          read at[o0]
          may-write at[o0]
          write x[0]
        S_0[i] : 0 <= i < n
          read A[i, o1] : o1 >= 0
          read x[o0]
          may-write x[o0]
          write G[i]
          hidden read G[o0] : 0 <= o0 <= 8
          hidden may-write G[o0] : 0 <= o0 <= 8
          hidden read __side_effects[]
          hidden write __side_effects[]
        S_0[]
          read x[0]
          read total[]
          may-write total[]
          hidden read __side_effects[]
          hidden write __side_effects[]
        S_1[]
          read total[]
          write x[1]
        S_2[]
          read G[0]
          hidden read __side_effects[]
          hidden write __side_effects[]
        3: `grow` changes `size`, on which the loops depend
        S_0[i] : 0 <= i < size
          hidden read __side_effects[]
          hidden write __side_effects[]
        obstacle at line 3: a function that is called here can reach `size`
    "#]],
    );
}

#[test]
fn members_pointers_and_reserved_names() {
    let before = "typedef struct { double v[3]; double *next; } point; volatile int port;";
    let bodies = [
        "for (int i = 0; i < max; i++) p[i].v[1] = p->v[i] + *min + rows[i][0] + port;",
        "{ double t = 1; *min = t; } { double t = 2; if (min) *min = t; }",
        "*min = p->next[0];",
    ];
    check(
        before,
        "int max, point *p, double *min, double **rows",
        &bodies,
        expect![[r#"
        S_0[i] : 0 <= i < max_
          read p[0]
          read min_[0]
          read rows[i, 0]
          read port[]
          may-write p[i]
          hidden read __side_effects[]
          hidden write __side_effects[]
        obstacle at line 3: the rows of `rows` are reached through pointers, and may overlap
        S_0[]
          write t[]
        S_1[]
          read t[]
          write min_[0]
        S_2[]
          write t_1[]
        S_3[]
          read t_1[]
          may-write min_[0]
        3: `p->next[0]` goes through a pointer in a structure, which could point anywhere
    "#]],
    );
}

#[test]
fn what_is_not_understood_gets_its_line_and_cause() {
    let bodies = [
        "while (n > 0) x[0] = 1;",
        "for (int i = 0; i < n; i++) {\n if (x[i] > 0)\n break; }",
        "for (int i = 0; i < n; i++) if (x[i] > 0) continue;",
        "goto end; end: x[0] = 1;",
        "return;",
        "for (int i = 0; i < n; i++) *(x + i) = 0;",
        "for (int i = 0; i < n; i++) *x++ = 0;",
        "double *row = A[0];",
        "for (int i = 0; i < n; i++) {\n i += 2; }",
        "for (int i = 0; i < n; i++) scanf(\"%d\", &i);",
        "int i; for (i = 0; i < n; i++) x[i] = 0;\n x[i] = 1;",
        "for (int i = 0; i < n; i++) n--;",
        "for (int i = 0; i < at[0]; i++) x[i] = 0;",
        "for (int i = 0; i < n * m; i++) x[i] = 0;",
        "for (int i = 0; i < n / m; i++) x[i] = 0;",
        "for (int i = 1; i < n; i *= 2) x[i] = 0;",
        "for (int i = 0; i < n; i += m) x[i] = 0;",
        "for (int i = 0; i < n; i--) x[i] = 0;",
        "for (int i = 0;; i++) x[i] = 0;",
        "for (int i = 0, j = 0; i < n; i++) x[i] = 0;",
        "for (double t = 0; t < n; t++) x[0] = 0;",
        "y[0] = 1;",
        "x[0][1] = 1;",
        "x[0] = 1\n x[1] = 2;",
        "x[0] = 1",
        "x[0] = (1;",
        "",
        "{ x[0] = 1;\n#pragma endscop\n#pragma scop\n}",
    ];
    check(
        "",
        ARRAYS,
        &bodies,
        expect![[r#"
        3: a SCoP cannot hold a `while` loop
        5: a SCoP cannot hold a `break`
        3: a SCoP cannot hold a `continue` that depends on data
        3: a SCoP cannot hold a `goto`
        3: a SCoP cannot hold a `return`
        3: a SCoP cannot hold pointer arithmetic, and here `(x + i)` is used as a pointer (reach each element by subscripts, as in `A[i]`)
        3: a SCoP cannot hold pointer arithmetic, and here `x++` is used as a pointer (reach each element by subscripts, as in `A[i]`)
        3: a SCoP cannot declare a pointer, such as `row`
        4: the body of a loop changes its counter `i`
        3: the body of a loop changes its counter `i`
        4: the counter `i` is read outside its loop
        3: the condition of the loop over `i` is not affine: `n` is changed in the region
        3: the condition of the loop over `i` is not affine: `at[0]` is read from memory
        3: the condition of the loop over `i` is not affine: `n * m` multiplies two variables
        3: the condition of the loop over `i` is not affine: `n / m` divides by a variable
        3: the loop has to step its counter by a constant, as in `i++` or `i -= 2`
        3: the loop has to step its counter by a constant, as in `i++` or `i -= 2`
        3: the loop over `i` may never end
        3: the loop over `i` has no condition
        3: a loop has to start by giving one counter its value, as in `i = 0` or `int i = 0`
        3: the counter `t` is no plain integer
        3: `y` is not declared
        3: `x[0][1]` has too many subscripts
        3: `x[0] = 1 x[1] = 2;` is no statement of C that zpoly can read
        3: `x[0] = 1` is no statement of C that zpoly can read
        3: this `(` is never closed
        2: this region has no statement
        2: this `#pragma scop` and its `#pragma endscop` are not in the same block
    "#]],
    );
    let files = [
        "void f(void) {\n#pragma scop\n}",
        "#include \"absent.h\"",
        "#include \"broken.h\"",
        "#include <absent.h>\nvoid f(int n, REAL *x) {\n for (int i = 0; i < n; i++) x[i] = 0; }",
        "#define F(a, b) a\nint x = F(1);",
        "#if N >\n#endif",
        "#ifndef N\n#error give N\n#endif",
        "int x; /* never closed",
        "int main(void) { return 0; }",
    ];
    check_as(
        Corners::Exclude,
        &files.map(String::from),
        expect![[r#"
        2: this `#pragma scop` has no `#pragma endscop`
        1: cannot find the header `absent.h` (name its folder with `-I`)
        1: in `broken.h`, line 2: this `#if` has no `#endif`
        3: `x` has the type `REAL`, which zpoly does not know (`absent.h` was not found; name its folder with `-I`)
        2: the macro `F` takes 2 arguments, not 1
        1: this condition is no integer constant
        2: the file says `#error give N`
        1: this comment is never closed
        1: no function in this file has a `for` loop (put `#pragma scop` and `#pragma endscop` around the statements to read)
    "#]],
    );
}

#[test]
fn headers_and_definitions_work_as_for_a_compiler() {
    let text = "#include <stdio.h>\n#include <bench.h>\n#include \"sizes.h\"\n#include \"sizes.h\"
        static void kernel(int n, real MATRIX(A, N, N, n, n)) {
          int i, j;
        #pragma scop
          for (i = 0; i < SELECT(N, n); i++)
            A[i][0] = CONSTANT(0.5) * A[i][1];
        #pragma endscop
        }";
    let shape = |defines: &[&str]| {
        let scop = read_with(text, defines, Corners::Exclude).unwrap().remove(0);
        let array = &scop.arrays[0];
        format!("{} {:?} {}\n", array.element, array.sizes, scop.statements[0].domain.as_ref().unwrap().text)
    };
    expect![[r#"
        real ["40", "40"] { S_0[i] : 0 <= i <= 39 }
        real ["8", "8"] { S_0[i] : 0 <= i <= 7 }
        real ["n", "n"] [n] -> { S_0[i] : 0 <= i < n }
    "#]]
    .assert_eq(&[shape(&[]), shape(&["N=8"]), shape(&["VARIABLE_SIZES"])].concat());
}

#[test]
fn macros_expand_by_the_rules_of_the_standard() {
    let text = r#"
        #define SELF SELF + 1
        #define TWICE(f, x) f(f(x))
        #define NEXT(x) (x + 1)
        #define LATER NEXT
        #define GLUE(a, b) a ## b
        #define JOIN(a, b) GLUE(a, b)
        #define TEXT(x) #x
        #define LOG(format, ...) log(format, ## __VA_ARGS__)
        #define PING PONG
        #define PONG PING
        #define LONG 1 + \
                     2
        SELF; TWICE(NEXT, 0); LATER(2) LATER; GLUE(LO, NG) GLUE(, x) JOIN(v, LATER) TEXT(a  "b"); PING;
        LOG(1) LOG(1, 2, 3) NEXT(SELF)
        #if defined LONG && LONG == 3 && !defined(OTHER) && OTHER == 0 && -1 > 0u && (0 && 1 / 0) == 0
        yes
        #elif 1
        it's skipped
        #endif"#;
    let no_file = |_: &Path| Err(io::ErrorKind::NotFound.into());
    let tokens = super::preprocess::preprocess(Path::new(""), text, &Options::default(), &no_file).unwrap().tokens;
    let own: Vec<_> = tokens.into_iter().filter(|token| token.place.header.is_none()).collect();
    expect![[r#"SELF + 1; ((0 + 1) + 1); (2 + 1) NEXT; 1 + 2 x vNEXT "a \"b\""; PING; log(1) log(1, 2, 3) (SELF + 1 + 1) yes"#]].assert_eq(&super::token::spelling(&own));
}

#[test]
fn without_pragmas_the_region_is_the_largest_run_of_the_first_function_with_one() {
    let text = "int twice(int x) { return 2 * x; }
        void f(int n, double *x) {
          for (int i = 0; i < n; i++) First: x[i] = 0;
          n = n / 2;
          int m = n + 1;
          Before: x[0] = 1;
          for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) Nest: x[i] += 1;
          while (x[0] > 0) for (int i = 0; i < n; i++) Inner: x[i] -= 1;
        }
        int main(void) { double x[9]; for (int i = 0; i < 9; i++) { x[i] = 0; x[i] = 1; x[i] = 2; x[i] = 3; x[i] = 4; } }";
    let inner = "void f(int n, double *x) { while (x[0] > 0) { n--; for (int i = 0; i < n; i++) x[i] = 0; } }";
    check_as(
        Corners::Exclude,
        &[text.into(), inner.into()],
        expect![[r#"
        Nest[i, j] : 0 <= i < n and 0 <= j < m
          read x[i]
          write x[i]
        S_0[i] : 0 <= i < n
          write x[i]
    "#]],
    );
}

#[test]
fn the_source_has_what_it_takes_to_write_the_region_back() {
    let text = "#define BOTH(a, b) a = 0; b = 1
double G[9];
int f(int n, double *p, double *restrict q, const double *r) {
  int i, j = 7;
#pragma scop
  #pragma omp parallel for
  for (i = n; i > 0; i -= 2) {
    double t = r[i] /* first */ + 1, u;
    for (j = 0; j < i; j++) { BOTH(p[j], q[j]); }
    if (t > 0) Keep: G[i] = u = t;
  }
#pragma endscop
  return i + j;
}";
    let scop = read_with(text, &[], Corners::Exclude).unwrap().remove(0);
    let source = scop.source().unwrap();
    let mut lines = vec![text[source.range.clone()].to_owned()];
    lines.extend(source.statements.iter().map(|it| format!("line {} in {:?}: {}", it.line, it.loops, it.text)));
    for variable in &source.variables {
        let last = match &variable.role {
            Role::Counter { final_value: Some(value) } => Formula::of(value).unwrap().text,
            _ => String::new(),
        };
        let is_private = variable.scope == Scope::Loop(0);
        lines.push(
            format!("{} private={is_private} live={} {last}", variable.name, variable.is_live_out).trim_end().into(),
        );
    }
    lines.extend(
        source.overlaps.iter().map(|&(a, b)| format!("{} ~ {}", source.variables[a].name, source.variables[b].name)),
    );
    expect![[r#"
        #pragma omp parallel for
          for (i = n; i > 0; i -= 2) {
            double t = r[i] /* first */ + 1, u;
            for (j = 0; j < i; j++) { BOTH(p[j], q[j]); }
            if (t > 0) Keep: G[i] = u = t;
          }
        line 8 in [0]: t = r[i] /* first */ + 1;
        line 9 in [0, 1]: p [ j ] = 0 ;
        line 9 in [0, 1]: q [ j ] = 1 ;
        line 10 in [0]: if (t > 0) G[i] = u = t;
        G private=false live=true
        n private=false live=false
        p private=false live=true
        q private=false live=true
        r private=false live=true
        i private=false live=true [n] -> { [n] : n <= 0; [i0] : (n + i0) mod 2 = 0 and n > 0 and -1 <= i0 <= 0 }
        j private=false live=true [n] -> { [i0] : (n + i0) mod 2 = 0 and n > 0 and 0 < i0 <= 2 }
        t private=true live=false
        u private=true live=false
        G ~ p
        G ~ r
        p ~ r"#]]
    .assert_eq(&lines.join("\n"));
}

#[test]
fn input_past_a_limit_is_refused() {
    let doubling: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    let texts = [
        doubling + "M40",
        kernel("", ARRAYS, &format!("x[0] = {}1{};", "(".repeat(300), ")".repeat(300))),
        kernel("", ARRAYS, &("if (n) ".repeat(300) + "x[0] = 1;")),
        kernel("", ARRAYS, &format!("x[0] = {}1;", "- ".repeat(5000))),
    ];
    check_as(
        Corners::Exclude,
        &texts,
        expect![[r#"
        41: with its headers and macros the file has more than 2000000 tokens
        3: brackets and statements are nested more than 256 deep
        3: brackets and statements are nested more than 256 deep
        3: a SCoP cannot hold an expression with thousands of operators
    "#]],
    );
}
