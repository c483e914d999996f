//! The form of the generated C.

use expect_test::{Expect, expect};
use zpoly::Calculator;

#[track_caller]
fn check(script: &str, expected: Expect) {
    expected.assert_eq(&Calculator::new().run(script).unwrap_or_else(|error| error.to_string()));
}

#[test]
fn strides_become_steps() {
    check(
        "codegen [n] -> { S[i] -> [i] : 0 <= i < n and i mod 3 = 1 };",
        expect![[r#"
        for (int c0 = 1; c0 < n; c0 += 3)
          S(c0);
    "#]],
    );
    check(
        "codegen [n] -> { S[i] -> [i] : n <= i < 99 and i mod 4 = 0 };",
        expect![[r#"
        for (int c0 = 4 * floord(n + 3, 4); c0 <= 98; c0 += 4)
          S(c0);
    "#]],
    );
    check(
        "codegen [n] -> { S[i] -> [i - i mod 8, i] : 0 <= i < n };",
        expect![[r#"
        for (int c0 = 0; c0 < n; c0 += 8)
          for (int c1 = c0; c1 <= min(n - 1, c0 + 7); c1 += 1)
            S(c1);
    "#]],
    );
}

#[test]
fn interleaved_strides_share_their_iterations() {
    check(
        "codegen [n] -> { S[i] -> [2i] : 0 <= i < n; T[i] -> [2i + 1] : 0 <= i < n };",
        expect![[r#"
        for (int c0 = 0; c0 < n; c0 += 1) {
          S(c0);
          T(c0);
        }
    "#]],
    );
    check(
        "codegen [n] -> { S[i] -> [2i + 1] : 0 <= i < n; T[i] -> [2i + 2] : 0 <= i < n };",
        expect![[r#"
        for (int c0 = 0; c0 < n; c0 += 1) {
          S(c0);
          T(c0);
        }
    "#]],
    );
}

#[test]
fn a_single_point_does_not_cost_a_loop_its_step() {
    check(
        "codegen [n] -> { S[i] -> [i] : 0 <= i < n and i mod 100 = 0; T[] -> [150] };",
        expect![[r#"
        {
          for (int c0 = 0; c0 < n; c0 += 100) {
            S(c0);
            if (c0 == 100)
              T();
          }
          if (n <= 100)
            T();
        }
    "#]],
    );
}

#[test]
fn loops_of_one_iteration_are_substituted() {
    check(
        "codegen [n] -> { S[i, j] -> [10i + j] : 0 <= i < n and 0 <= j < 10 };",
        expect![[r#"
        for (int c0 = 0; c0 < 10 * n; c0 += 1)
          S(c0 / 10, c0 % 10);
    "#]],
    );
    check(
        "codegen [n] -> { S[i] -> [i] : 2i = n };",
        expect![[r#"
        if (n % 2 == 0)
          S(n / 2);
    "#]],
    );
}

#[test]
fn guards_leave_the_loops_that_they_do_not_depend_on() {
    check(
        "codegen [n, m] -> { S[i, j] -> [i, j] : 0 <= i, j < n and m > 3 and i mod 3 < 2 };",
        expect![[r#"
        if (m >= 4)
          for (int c0 = 0; c0 < n; c0 += 1)
            if (c0 % 3 <= 1)
              for (int c1 = 0; c1 < n; c1 += 1)
                S(c0, c1);
    "#]],
    );
    check(
        "codegen [n] -> { S[i] -> [i] : 0 <= i < 9 and (n > 5 or n < 0) };",
        expect![[r#"
        if (n >= 6 || n <= -1)
          for (int c0 = 0; c0 <= 8; c0 += 1)
            S(c0);
    "#]],
    );
}

#[test]
fn guards_that_exclude_each_other_get_else() {
    check(
        "codegen [n] -> { S[i] -> [i, 0] : 0 <= i < n; T[i] -> [i, 1] : 0 <= i < n and i mod 2 = 0;
            U[i] -> [i, 1] : 0 <= i < n and i mod 2 = 1 };",
        expect![[r#"
            for (int c0 = 0; c0 < n; c0 += 1) {
              S(c0);
              if (c0 % 2 == 0) {
                T(c0);
              } else {
                U(c0);
              }
            }
        "#]],
    );
}

#[test]
fn statements_at_the_ends_of_a_loop_stand_outside_it() {
    check(
        "codegen [n] -> { S[i, j] -> [i, j, 1] : 0 <= j < i < n; A[i] -> [i, 0, 0] : 0 <= i < n;
            Z[i] -> [i, i, 0] : 0 <= i < n };",
        expect![[r#"
            for (int c0 = 0; c0 < n; c0 += 1) {
              A(c0);
              for (int c1 = 0; c1 < c0; c1 += 1)
                S(c0, c1);
              Z(c0);
            }
        "#]],
    );
}

#[test]
fn an_endless_loop_is_entered_only_if_it_has_work() {
    check(
        "codegen [n] -> { S[i, j] -> [i, j] : i >= 0 and 0 <= j < n; T[i] -> [i, 0] : 0 <= i < 3 };",
        expect![[r#"
        {
          for (int c0 = 0; c0 <= 2; c0 += 1) {
            T(c0);
            for (int c1 = 0; c1 < n; c1 += 1)
              S(c0, c1);
          }
          if (n >= 1)
            for (int c0 = 3; 1; c0 += 1)
              for (int c1 = 0; c1 < n; c1 += 1)
                S(c0, c1);
        }
    "#]],
    );
}

#[test]
fn names_of_the_user_are_not_hidden() {
    check(
        "codegen [c0, c0_0] -> { c1[i, j] -> [i, j] : 0 <= i < c0 and 0 <= j < c0_0 };",
        expect![[r#"
        for (int c0_1 = 0; c0_1 < c0; c0_1 += 1)
          for (int c1_0 = 0; c1_0 < c0_0; c1_0 += 1)
            c1(c0_1, c1_0);
    "#]],
    );
}

#[test]
fn tuples_of_any_form_are_called_with_all_coordinates() {
    check(
        "codegen { [A[i] -> B[j]] -> [i] : 0 <= i, j < 3; S[i] -> [i, -1] : 0 <= i < 3; T[] -> X[1] };",
        expect![[r#"
            {
              for (int c0 = 0; c0 <= 2; c0 += 1) {
                S(c0);
                for (int c3 = 0; c3 <= 2; c3 += 1)
                  (c0, c3);
              }
              T();
            }
        "#]],
    );
    check(
        "codegen { };",
        expect![[r#"
        {
        }
    "#]],
    );
}

#[test]
fn numbers_of_any_size_stay_exact() {
    check(
        "codegen [n] -> { S[i] -> [floor(i/2^70), i] : 0 <= i < n };",
        expect![[r#"
        for (int c0 = 0; c0 <= floord(n - 1, 1180591620717411303424); c0 += 1)
          for (int c1 = 1180591620717411303424 * c0; c1 <= min(n - 1, 1180591620717411303424 * c0 + 1180591620717411303423); c1 += 1)
            S(c1);
    "#]],
    );
}

#[test]
fn an_option_holds_only_in_its_region() {
    check(
        "codegen { S[i] -> [i] : 0 <= i < 9 } using { [t] -> unroll[0] : t < 2 };",
        expect![[r#"
        {
          S(0);
          S(1);
          for (int c0 = 2; c0 <= 8; c0 += 1)
            S(c0);
        }
    "#]],
    );
}

#[test]
fn every_kind_of_node_shapes_the_code() {
    check(
        r#"codegen { "domain": "[n] -> { G[i] : 0 <= i < n }", child: { context: "[n] -> { [] : n > 2 }", child: {
            schedule: "[{ G[i] -> [(i)] }]", child: { extension: "{ [i] -> E[i] : i > 1 }", child: { sequence: [
            { filter: "{ E[i] }", child: { guard: "[n] -> { [i] : n > 1 and i < 7 }" } },
            { filter: "{ G[i] }", child: { mark: "pair \", child: {
                contraction: "{ A[i, j] -> G[(i)] }", expansion: "{ G[i] -> A[i, 0:1] }" } } } ] } } } } };"#,
        expect![[r#"
            for (int c0 = 0; c0 < n; c0 += 1) {
              if (c0 >= 2 && c0 <= 6)
                E(c0);
              // pair \ .
              for (int c2 = 0; c2 <= 1; c2 += 1)
                A(c0, c2);
            }
        "#]],
    );
}

#[test]
fn what_has_no_loops_is_refused() {
    check("codegen { S[i] -> [i] : i < 0 };", expect!["<input>:1:1: the loop over `c0` has no lower bound"]);
    check(
        "codegen [n] -> { S[i] -> [i] : 0 <= i < n } using { [t] -> unroll[0] };",
        expect!["<input>:1:1: cannot unroll the loop over `c0`: no constant limits the number of its iterations"],
    );
    check(
        "codegen { S[i] -> [i] : 0 <= i < 2^40 } using { [t] -> unroll[0] };",
        expect![
            "<input>:1:1: cannot unroll the loop over `c0`: it has 1099511627776 iterations, and the limit is 10000"
        ],
    );
    check(
        "codegen { S[0:3] -> [0] } using { [t] -> separation_class[[0] -> [c]] };",
        expect!["<input>:1:1: a loop can have at most 256 separation classes"],
    );
    check(
        "codegen { S[0:3] } assuming { [1] };",
        expect!["<input>:1:1: `assuming` takes a set of parameters, such as `[n] -> { : n > 0 }`"],
    );
    check(
        r#"codegen { "domain": "{ A[]; B[0:1] }", child: { schedule: "[{ A[] -> [(0)]; B[0] -> [(1)] }]" } };"#,
        expect!["<input>:1:1: a band gives no time to some instances of `B[...]`"],
    );
}
