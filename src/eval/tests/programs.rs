//! Functions, blocks, loops, lists and numbers, and the mistakes that are made with them.

use expect_test::{Expect, expect};

use super::run;

/// Runs each line by itself, and shows it above what it prints.
#[track_caller]
fn check(lines: &str, expected: Expect) {
    let lines = lines.lines().map(str::trim).filter(|line| !line.is_empty());
    let shown = lines.map(|line| format!("> {line}\n{}", run(&[], &line.replace('⏎', "\n"))));
    expected.assert_eq(&shown.collect::<String>());
}

#[test]
fn a_function_keeps_its_variables_to_itself() {
    check(
        "x := 1; f(y) := do x := x + y; x end; f(5); f(5); x
        g() := y; f(y) := g(); f(1)
        f(n) := n + k; k := 1; f(1); k := 2; f(1)
        twice(f, x) := f(f(x)); double(x) := 2 * x; twice(double, 3); twice({ [i] -> [i + 1] }, { [0] }); double
        k := 7; (k for k in 1..2); k; for k in 1..2 do end; k
        f(n) := do t := 0; for k in 1..n do t := t + k; k; end; t end; f(4); t
        say(x) := do print x; x; print x + 1; end; say(1); y := say(3)
        h := 1 / 2; N := card { [0:3] }; { [x] -> h * x * N }",
        expect![[r#"
            > x := 1; f(y) := do x := x + y; x end; f(5); f(5); x
            6
            6
            1
            > g() := y; f(y) := g(); f(1)
            «y» unknown variable `y`
            > f(n) := n + k; k := 1; f(1); k := 2; f(1)
            2
            3
            > twice(f, x) := f(f(x)); double(x) := 2 * x; twice(double, 3); twice({ [i] -> [i + 1] }, { [0] }); double
            12
            { [2] }
            double
            > k := 7; (k for k in 1..2); k; for k in 1..2 do end; k
            (1, 2)
            7
            2
            > f(n) := do t := 0; for k in 1..n do t := t + k; k; end; t end; f(4); t
            10
            «t» unknown variable `t`
            > say(x) := do print x; x; print x + 1; end; say(1); y := say(3)
            1
            2
            3
            4
            «say(3)» this has no value (end a block or a function with an expression, and give an `if` an `else`)
            > h := 1 / 2; N := card { [0:3] }; { [x] -> h * x * N }
            { [x] -> 2 * x }
        "#]],
    );
}

#[test]
fn a_body_is_parsed_before_its_words_have_values() {
    check(
        "f(table, S) := table (S) + S; f({ [i] -> [i + 1] }, { [0] }); g(S) := table (S) + S; typeof g({ [0] })
        f(M) := empty (M)({ [0] }); f({ [1] -> [2] }); empty := { [i] -> [i + 5] }; f({ [0] -> [1] })
        f(apply, S) := simplify apply(S); f({ [i] -> [2i] }, { [3] }); g(A, S) := A apply(S); g({ [i] -> [2i] }, { [3] })",
        expect![[r#"
            > f(table, S) := table (S) + S; f({ [i] -> [i + 1] }, { [0] }); g(S) := table (S) + S; typeof g({ [0] })
            { [0]; [1] }
            "view"
            > f(M) := empty (M)({ [0] }); f({ [1] -> [2] }); empty := { [i] -> [i + 5] }; f({ [0] -> [1] })
            True
            { [6] }
            > f(apply, S) := simplify apply(S); f({ [i] -> [2i] }, { [3] }); g(A, S) := A apply(S); g({ [i] -> [2i] }, { [3] })
            { [6] }
            { [6] }
        "#]],
    );
}

#[test]
fn the_words_of_programs_still_name_variables() {
    check(
        "for := 3; do := 4; end := for + do; if := end - 1; while := do - 1; in := if - while; (in, do * 2, if - 1)
        end := { [1] }; empty end; do := { [i] -> [i + 1] }; do(end); do (end) + end; if := do; while := if; while (if (end))
        not := { [i] -> [-i] }; not({ [1] }) + { [2] }; and := { [3] }; simplify and; mod := 5; 17 mod mod; 7 mod -2
        simplify := 1; mod := { [i] -> [i + 1] }; simplify mod({ [0] })
        end := 3; for k in 2..end do if end = k then end := 0; k; end; end; end
        [forall, abs, floordiv] -> { [xor] : forall <= xor <= 2 abs + floordiv }",
        expect![[r#"
            > for := 3; do := 4; end := for + do; if := end - 1; while := do - 1; in := if - while; (in, do * 2, if - 1)
            (3, 8, 5)
            > end := { [1] }; empty end; do := { [i] -> [i + 1] }; do(end); do (end) + end; if := do; while := if; while (if (end))
            False
            { [2] }
            { [1]; [2] }
            { [3] }
            > not := { [i] -> [-i] }; not({ [1] }) + { [2] }; and := { [3] }; simplify and; mod := 5; 17 mod mod; 7 mod -2
            { [-1]; [2] }
            { [3] }
            2
            -1
            > simplify := 1; mod := { [i] -> [i + 1] }; simplify mod({ [0] })
            { [1] }
            > end := 3; for k in 2..end do if end = k then end := 0; k; end; end; end
            3
            0
            > [forall, abs, floordiv] -> { [xor] : forall <= xor <= 2 abs + floordiv }
            [forall, abs, floordiv] -> { [xor] : forall <= xor <= 2abs + floordiv }
        "#]],
    );
}

#[test]
fn blocks_hold_literals_and_lists() {
    check(
        "for p in < [i] : 0 < i < 3 > do if p <= < [i] : i > 1 > then p else 0 end end
        L := (3, 1, 2); for k in 0..1 do if L[k] < L[k + 1] then k; end; end; k < L[k];
        do 1; 2 end; do (1 + 2) * 2 end; do -1 end + 1; if -1 < 0 then 1 end; if (1) > 2 then 1 end
        ((a, b) for a in 1..3 if a != 2 for b in a..3); length (); length (1, 2); max(1, 5 / 2, 2)
        for pair in { [i] -> [-i] : 0 <= i < 2 } do pair; end; for p in { B[0]; A[1]; A[0] } do p; end",
        expect![[r#"
            > for p in < [i] : 0 < i < 3 > do if p <= < [i] : i > 1 > then p else 0 end end
            0
            { [i = 2] }
            > L := (3, 1, 2); for k in 0..1 do if L[k] < L[k + 1] then k; end; end; k < L[k];
            1
            False
            > do 1; 2 end; do (1 + 2) * 2 end; do -1 end + 1; if -1 < 0 then 1 end; if (1) > 2 then 1 end
            2
            6
            0
            1
            > ((a, b) for a in 1..3 if a != 2 for b in a..3); length (); length (1, 2); max(1, 5 / 2, 2)
            ((1, 1), (1, 2), (1, 3), (3, 3))
            0
            2
            5/2
            > for pair in { [i] -> [-i] : 0 <= i < 2 } do pair; end; for p in { B[0]; A[1]; A[0] } do p; end
            { [i = 0] -> [0] }
            { [i = 1] -> [-1] }
            { A[0] }
            { A[1] }
            { B[0] }
        "#]],
    );
}

#[test]
fn a_mistake_in_a_block_costs_that_block_and_runs_none_of_it() {
    check(
        "for k in 1..3 do k; { [x] : x > 0;⏎ 5; end; 6
        if True then \"open⏎ 5; end; 6
        for k in 1..3 do k⏎ x := 1; end; 6
        if True then 1 else if False then 2 end; 6
        for k in 1..3 k; 6; end
        while True; if 1 < 2; 1 end; for k in 1..3 do 1 else 2 end
        f(a, a) := 1; f(1, 2); f(dom) := 1; g(x) := do h(y) := y; 1 end; g(1)",
        expect![[r#"
            > for k in 1..3 do k; { [x] : x > 0;⏎ 5; end; 6
            «{» this `{` is never closed (add `}` after the last constraint)
            > if True then "open⏎ 5; end; 6
            «"» this string is never closed (add `"` before the end of the line)
            6
            > for k in 1..3 do k⏎ x := 1; end; 6
            «:=» `:=` needs a single name before it, at the start of a statement (check for a missing `;`)
            6
            > if True then 1 else if False then 2 end; 6
            «if» this `if` has no `end` (each `if`, `for`, `while` and `do` block needs an `end` of its own)
            > for k in 1..3 k; 6; end
            «k» expected `do`, but found `k` (write `for x in L do ... end`)
            6
            «end» this `end` is no variable, and no part of a complete form (it is written `if test then statements else statements end`)
            > while True; if 1 < 2; 1 end; for k in 1..3 do 1 else 2 end
            «while» this `while` is no variable, and no part of a complete form (it is written `while test do statements end`)
            «if» this `if` is no variable, and no part of a complete form (it is written `if test then statements else statements end`)
            «end» this `end` belongs to no `if` or `do`
            «else» expected `end`, but found `else`
            > f(a, a) := 1; f(1, 2); f(dom) := 1; g(x) := do h(y) := y; 1 end; g(1)
            «a» the parameter `a` is listed twice
            «dom» `dom` is a keyword, so it cannot name a variable
            «h» a function cannot be defined inside a function (define it before this one, and pass it what it needs)
        "#]],
    );
}

#[test]
fn wrong_values_are_named() {
    check(
        "if 1 then 2 end; while { [0] } do end; x := if False then 1 end; for k in 3 do end; 1..(1 / 2); 1..2..3
        (1, 2)[1 / 2]; 1..10^7; 1 // 0; 1 mod 0; (0 / 1)^(1 / 2); 2.5; max(); min({ [0] }, 1, 2)
        coordinates { [0:1] }; coordinates { }; number { [0] }; number card { [0:] }; where 3
        f(a) := a; f(); f 1; n := 0; for k in 1..5 do n := k; 1 / (3 - k); end; n",
        expect![[r#"
            > if 1 then 2 end; while { [0] } do end; x := if False then 1 end; for k in 3 do end; 1..(1 / 2); 1..2..3
            «1» `if` takes a boolean, not an integer (state a test, such as `if A <= B` or `if empty A`)
            «{ [0] }» `while` takes a boolean, not a set (state a test, such as `while A <= B` or `while empty A`)
            «if False then 1 end» this has no value (end a block or a function with an expression, and give an `if` an `else`)
            «3» `for` goes through a list, a set or a map, not an integer (write `1..n` for the integers from 1 to n, and `(x,)` for a list of one item)
            «(1 / 2)» the end of a range has to be an integer, not a fraction
            «..» a range has only two ends (for a step, write `(2 * k for k in 0..4)`)
            > (1, 2)[1 / 2]; 1..10^7; 1 // 0; 1 mod 0; (0 / 1)^(1 / 2); 2.5; max(); min({ [0] }, 1, 2)
            «1 / 2» an index has to be an integer, not a fraction
            «1..10^7» the list is too large (a list may nest 200 deep and hold 1000000 items in all)
            «//» division by zero
            «mod» division by zero
            «(0 / 1)^(1 / 2)» `^` cannot take an integer and a fraction (`^` takes `map^integer`, `integer^integer`, `fraction^integer`, `quotient^integer`)
            5/2
            «max» an empty list has no least or greatest item
            «min» a set is not a number
            > coordinates { [0:1] }; coordinates { }; number { [0] }; number card { [0:] }; where 3
            «coordinates» this set has more than one point (pick one with `lexmin` or `sample`, and fix the parameters)
            «coordinates» this set has no point
            «number» a set is not a number
            «number» this is not a finite number
            «3» `where` takes a comparison (write `where Q >= 10`)
            > f(a) := a; f(); f 1; n := 0; for k in 1..5 do n := k; 1 / (3 - k); end; n
            «f()» `f` takes 1 argument, not 0 (it is defined as `f(a)`)
            «f» `f` is a variable, not an operator (put an operator or a `;` after it, or apply it as `f(...)`)
            1/2
            1
            «/» division by zero
            3
        "#]],
    );
}

#[test]
fn the_hint_for_a_count_with_parameters_works_when_it_is_followed() {
    for count in ["card [c] -> { [0:c] : 20 <= c <= 30 }", "{ [i] -> i : i > 9 }"] {
        let message = run(&[], &format!("Q := {count}; Q < 5"));
        let hint = message.split('`').nth(1).unwrap();
        assert_eq!(run(&[], &format!("Q := {count}; {hint} < 5")), "False\n", "{message}");
    }
}

#[test]
fn a_loop_warns_once_and_explains_as_a_statement_does() {
    check(
        "f(k) := { [1] } + { [(k)] } * { [2:3] }; for k in 1..3 do f(k); end
        inside(A) := A <= { [0:2] }; assert inside({ [0:3] }); assert not inside({ [1] }); why 1 < 2 and 3 < 2
        f() := do print 1; { [0] } end; E := f() * { [1] }; why E
        T := 4; why { [i] : i > T and i < 3 and i != 0 }; { [x] -> [(241 + 48x)/16] }; { rat: [1/2] }",
        expect![[r#"
            > f(k) := { [1] } + { [(k)] } * { [2:3] }; for k in 1..3 do f(k); end
            «*» `+` is applied before `*`, as operators go from left to right (write `a + (b * c)` or `(a + b) * c` to say which you mean)
            {  }
            { [2] }
            { [3] }
            > inside(A) := A <= { [0:2] }; assert inside({ [0:3] }); assert not inside({ [1] }); why 1 < 2 and 3 < 2
            «inside({ [0:3] })» assertion failed (only the left side holds { [3] })
            «not inside({ [1] })» assertion failed (every element of the left side is in the right side)
            False: in `3 < 2`, the left side is 3 and the right side is 2
            > f() := do print 1; { [0] } end; E := f() * { [1] }; why E
            1
            Empty: these cannot hold together:
              { [0] }, from `f()`
              { [1] }, from `{ [1] }`
            > T := 4; why { [i] : i > T and i < 3 and i != 0 }; { [x] -> [(241 + 48x)/16] }; { rat: [1/2] }
            Empty: these cannot hold together:
              { [i] : i > T }
              { [i] : i < 3 }
            «(241 + 48x)/16» this fraction is never a whole number, so its piece is empty (to round it down, put it inside `floor(...)`)
            {  }
            { rat: [i0] : 2i0 = 1 }
        "#]],
    );
}
