use expect_test::expect;

use super::{ARRAYS, Corners, check, check_as, kernel};

#[test]
fn what_is_not_understood_gets_its_line_and_cause() {
    let bodies = [
        "while (n > 0) x[0] = 1;",
        "for (int i = 0; i < n; i++) {\n if (x[i] > 0)\n break; }",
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
        "for (int i = 0; i < n; i++)\n x[i] += 1 @;",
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
            4: `x[i] += 1 @;` is no statement of C that zpoly can read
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
