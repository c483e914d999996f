use std::io;
use std::path::Path;

use expect_test::expect;

use super::{Corners, Options, check_as, describe, kernel, read_with};
use crate::from_c::preprocess::preprocess;
use crate::from_c::token::spelling;
use crate::from_c::{Input, read_at};
use crate::source::{Role, Scope};
use crate::{Formula, Scop};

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
    let tokens = preprocess(Path::new(""), text, &Options::default(), &no_file).unwrap().tokens;
    let own: Vec<_> = tokens.into_iter().filter(|token| token.place.header.is_none()).collect();
    expect![[r#"SELF + 1; ((0 + 1) + 1); (2 + 1) NEXT; 1 + 2 x vNEXT "a \"b\""; PING; log(1) log(1, 2, 3) (SELF + 1 + 1) yes"#]].assert_eq(&spelling(&own));
}

#[test]
fn without_pragmas_each_run_of_nests_is_a_region() {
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
            First[i] : 0 <= i < n
              write x[i]
            Before[]
              write x[0]
            Nest[i, j] : 0 <= i < n and 0 <= j < m
              read x[i]
              write x[i]
            Inner[i] : 0 <= i < n
              read x[i]
              write x[i]
            S_0[i] : 0 <= i <= 8
              write x[i]
            S_1[i] : 0 <= i <= 8
              write x[i]
            S_2[i] : 0 <= i <= 8
              write x[i]
            S_3[i] : 0 <= i <= 8
              write x[i]
            S_4[i] : 0 <= i <= 8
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
        for (i = n; i > 0; i -= 2) {
            double t = r[i] /* first */ + 1, u;
            for (j = 0; j < i; j++) { BOTH(p[j], q[j]); }
            if (t > 0) Keep: G[i] = u = t;
          }
        line 7 in [0]: t = r[i] /* first */ + 1;
        line 8 in [0, 1]: p [ j ] = 0 ;
        line 8 in [0, 1]: q [ j ] = 1 ;
        line 9 in [0]: if (t > 0) G[i] = u = t;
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
fn a_saved_scop_keeps_its_source_and_its_tree() {
    let text = "#include \"sizes.h\"\n// it's \"quoted\"\n".to_owned()
        + &kernel(
            "",
            "real *x",
            "x[0] = 0;\n#pragma endscop\n#pragma scop\nfor (int i = 0; i < N; i++) if (x[i]) x[i] = 1;",
        );
    let original = read_with(&text, &["N=8"], Corners::Exclude).unwrap().remove(1);
    let scheduled = original.rescheduled_by_tree(&original.computed_schedule().unwrap()).unwrap();
    for scop in [original, scheduled] {
        let copy = Scop::of_saved(&scop.saved().unwrap()).unwrap();
        assert_eq!(copy.source().unwrap().file.text, text);
        assert_eq!(describe(&copy), describe(&scop));
        assert_eq!(copy.saved(), scop.saved());
    }
}

#[test]
fn a_region_is_found_again_by_its_start_and_its_number_of_statements() {
    let text = "void f(int n, double *x) {
        x[0] = 1;
        #pragma omp parallel for
        for (int i = 0; i < n; i++) x[i] = 0;
        puts(\"between\");
        for (int i = 0; i < n; i++) { x[i] += 1; x[i] *= 2; }
        x[1] = 2;
    }";
    let (options, no_file) = (Options::default(), |_: &Path| Err(io::ErrorKind::NotFound.into()));
    let input = Input { path: Path::new("k.c"), bytes: text.as_bytes(), text, options: &options, read_file: &no_file };
    let lines = |statements| {
        let scop = read_at(&input, text.find("#pragma").unwrap(), statements).ok()?;
        Some(scop.source()?.statements.iter().map(|statement| statement.line).collect::<Vec<_>>())
    };
    assert_eq!([1, 3, 4, 9].map(lines), [Some(vec![4]), None, Some(vec![4, 5, 6, 6]), None]);
}
