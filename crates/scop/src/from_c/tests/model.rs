use expect_test::expect;

use super::{ARRAYS, Corners, check, check_as, kernel};

#[test]
fn control_that_depends_on_data_stays_inside_a_statement() {
    let bodies = [
        "for (int i = 0; i < n; i++) if (i > 0 && x[i - 1] > 0) { double t = x[i]; Inner: x[0] = t; } else x[i] = 1;",
        "for (int i = 0; i < n; i++) x[i] = i == 0 ? A[0][0] : x[i - 1] > 0 ? (A[i][1] = 2) : 3;",
        "for (int i = 0; i < n; i++) if (at[i]) for (int j = i; j < m; j++) A[i][j] = 0;",
        "for (int i = 0; i < n; i++) A[i][at[i]] += x[at[i]];",
        "int j; const int end = n - 1; if (x[0] > 0) for (j = 0; j < end; j++) x[j] = 0;",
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
              read S_0[i = 0] -> A[0, 0]
              read x[-1 + i] : i > 0
              may-write A[i, 1] : i > 0
              write x[i]
            S_0[i] : 0 <= i < n
              read at[i]
              may-write A[i, o1] : i <= o1 < m
            S_0[i] : 0 <= i < n
              read at[i]
              read x[o0]
              read A[i, o1] : 0 <= o1 < m
              may-write A[i, o1] : 0 <= o1 < m
            S_0[]
              write end[]
            S_1[]
              read x[0]
              may-write j[]
              read end[]
              may-write x[o0] : 0 <= o0 <= -2 + n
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
            assumes : m <= n (line 3: the rows of `x` overlap)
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
            S_0[i] : 0 <= i < n
              write x[i]
            assumes : n <= 255 (line 3: the counter `i` wraps around)
            S_0[i] : 0 <= i < n
              write x[i]
            assumes : n > 0 (line 3: an integer wraps around)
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
    let before = "enum { TILE = 4 }; static const int HALF = TILE / 2, primes[] = { 2, 3, 5 };";
    let bodies = [
        "for (int i = 0; i < n && i != 5; i++) x[i] = 0;",
        "for (int i = 0; i != n; i++) x[i] = 0;",
        "for (int i = 0; i < sizeof primes / sizeof primes[0]; i++) x[i] = primes[i];",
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
            S_0[i] : 0 <= i <= 2
              read primes[i]
              write x[i]
            S_0[t] : (t) mod 4 = 0 and 0 <= t < n
              write end[]
            S_1[t, i] : (t) mod 4 = 0 and (i) mod 2 = 0 and t >= 0 and t <= i < n and i <= 3 + t
              write x[i]
            obstacle at line 3: the model assumes that `min`, which nothing defines, has its usual meaning, which the new code could not test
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
              read A[o0, o1] : 0 <= o1 < m
              may-write A[o0, o1] : 0 <= o1 < m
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
            obstacle at line 3: the model assumes that `unknown` does not change `size`, which the new code could not test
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
              read p_v[0, i]
              read min_[0]
              read rows[i, 0]
              read port[]
              write p_v[i, 1]
              hidden read __side_effects[]
              hidden write __side_effects[]
            obstacle at line 3: the model assumes that the rows of `rows`, which pointers lead to, overlap nothing, which the new code could not test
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
fn an_inner_loop_that_depends_on_data_is_one_statement() {
    let bodies = [
        "int p; for (int i = 0; i < n; i++) for (p = at[i]; p < at[i + 1]; p++) A[i][0] += x[p];",
        "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) { if (A[i][j] < 0) break; x[i] += 1; }",
        "for (int i = 0; i < n; i++) while (x[i] > 1) x[i] /= 2;",
        "for (int i = 0; i < n; i++) switch (at[i]) { case 0: x[i] = 0; break; default: A[i][0] = 1; }",
        "for (int i = 0; i < n; i++) { int k = at[i]; if (k < 0) continue; x[i] = k; }",
    ];
    check(
        "",
        ARRAYS,
        &bodies,
        expect![[r#"
        S_0[i] : 0 <= i < n
          read at[i]
          write p[]
          read at[1 + i]
          may-write p[]
          read x[o0]
          read A[i, 0]
          may-write A[i, 0]
        S_0[i] : 0 <= i < n
          read A[i, o1] : 0 <= o1 < m
          read x[i]
          may-write x[i]
        S_0[i] : 0 <= i < n
          read x[i]
          may-write x[i]
        S_0[i] : 0 <= i < n
          read at[i]
          may-write x[i]
          may-write A[i, 0]
        S_0[i] : 0 <= i < n
          read at[i]
          may-write x[i]
    "#]],
    );
}

#[test]
fn members_are_cells_of_their_own_unless_they_share_memory() {
    let before =
        "struct cell { float m, v; union { int a, b; }; unsigned on : 1; } B[9]; struct row { int n; float d[]; };";
    let bodies = [
        "B[1].v = B[0].m;",
        "B[1].v = 0; B[2] = B[1];",
        "B[1].a = B[1].on + B[1].m;",
        "r->d[7] = r->n;",
        "r[1].d[7] = 0;",
    ];
    check(
        before,
        "struct row *restrict r",
        &bodies,
        expect![[r#"
        S_0[]
          read B_m[0]
          write B_v[1]
        S_0[]
          write B_v[1]
        S_1[]
          read B[1]
          write B[2]
          read B_v[1]
          write B_v[2]
        S_0[]
          read B[1]
          read B_m[1]
          may-write B[1]
          may-write B_m[1]
        S_0[]
          read r_n[0]
          write r_d[0, 7]
        3: `r[1].d[7]` may go on past the end of its structure
    "#]],
    );
}

#[test]
fn a_callee_is_known_by_all_of_its_body() {
    let before = "double G[9]; void log(int); \
                  static double first(double *p) { return p[0]; } static double second(double *p) { return first(&p[1]); } \
                  static void bump(const double *p) { *(double *) p += 1; } \
                  static double at_address(long a) { return *(double *) a; } static double table(int i) { return G[i]; }";
    let bodies = ["x[0] = second(A[1]);", "bump(x);", "G[0] = at_address(8);", "x[0] = table(1);", "log(1); x[0] = 0;"];
    check(
        before,
        ARRAYS,
        &bodies,
        expect![[r#"
        S_0[]
          read A[o0, o1] : 0 <= o1 < m
          write x[0]
        S_0[]
          read x[o0]
          may-write x[o0]
        S_0[]
          write G[0]
          hidden read G[o0] : 0 <= o0 <= 8
          hidden may-write G[o0] : 0 <= o0 <= 8
          hidden read __side_effects[]
          hidden write __side_effects[]
        S_0[]
          write x[0]
        S_0[]
          hidden read __side_effects[]
          hidden write __side_effects[]
        S_1[]
          write x[0]
          hidden read __side_effects[]
    "#]],
    );
}

#[test]
fn conversions_and_shifts_have_the_values_that_c_gives_them() {
    let bodies = [
        "for (int i = 0; i < 16; i++) if (i << 28 >> 28 >= 0) x[i] = 0;",
        "for (int i = 0; i < 9; i++) if (i - s < 5) x[i] = 0;",
        "for (int i = 5; i > 0; i += -1u) x[i] = 0;",
        "for (int i = 0; i < 9; i++) x[9 + i * -1ul] = 0;",
    ];
    check(
        "enum side { LEFT, RIGHT };",
        "enum side s, double *x",
        &bodies,
        expect![[r#"
        S_0[i] : 0 <= i <= 7
          write x[i]
        S_0[i] : 0 <= i <= 8 and (s <= i <= 4 + s or i <= -4294967292 + s)
          write x[i]
        3: the counter `i` may wrap around
        S_0[i] : 0 <= i <= 8
          write x[9 - i]
    "#]],
    );
}
