//! Where an answer would be a guess, there is an error.

use expect_test::expect;

use super::{check, judge};

#[test]
fn a_real_is_never_taken_for_an_integer() {
    check(
        &[
            "real x; a(int(2*x):int(2*x)+n:2) = a(1:1+n:2)",
            "a(int(2*x):n) = 0",
            "implicit none; a(int(2*n):9) = 0",
            "implicit real*8 (a-h, k-z); a(int(2*n):9) = 0",
            "double precision n; a(1:n) = 0",
            "parameter (h = 1); a(1:int(h/2*4)) = 0",
            "integer, parameter :: k = 2*x; a(k:k+n:2) = a(1:1+n:2)",
            "real, parameter :: w(2) = [1, 2]; a(int(w/2*2)) = 0",
            "a([integer :: 2*x, 1]) = 0",
            "a([real :: 1, 2]) = 0",
        ],
        expect![[r#"
            > real x; a(int(2*x):int(2*x)+n:2) = a(1:1+n:2)
            `2*x` is rounded to an integer, and `x` is none
            give the rounded value a name, and use that
            > a(int(2*x):n) = 0
            `2*x` is rounded to an integer, and `x` may be real
            if it is an integer, say so first: "integer x; ..."
            > implicit none; a(int(2*n):9) = 0
            `2*n` is rounded to an integer, and `n` may be real
            if it is an integer, say so first: "integer n; ..."
            > implicit real*8 (a-h, k-z); a(int(2*n):9) = 0
            `2*n` is rounded to an integer, and `n` is none
            give the rounded value a name, and use that
            > double precision n; a(1:n) = 0
            a subscript must be an integer, and `n` is not
            > parameter (h = 1); a(1:int(h/2*4)) = 0
            `h/2*4` is rounded to an integer, and `h` may be real
            if it is an integer, say so first: "integer h; ..."
            > integer, parameter :: k = 2*x; a(k:k+n:2) = a(1:1+n:2)
            `2*x` is rounded to an integer, and `x` may be real
            if it is an integer, say so first: "integer x; ..."
            > real, parameter :: w(2) = [1, 2]; a(int(w/2*2)) = 0
            `w/2*2` is rounded to an integer, and `w` is none
            give the rounded value a name, and use that
            > a([integer :: 2*x, 1]) = 0
            `2*x` is rounded to an integer, and `x` may be real
            if it is an integer, say so first: "integer x; ..."
            > a([real :: 1, 2]) = 0
            a subscript must be an integer, and `[real :: 1, 2]` is not
        "#]],
    );
    for text in ["integer x; a(int(2*x):n) = 0", "implicit integer (x-z); a(int(2*x):n) = 0", "a(x:int(2*x)) = 0"] {
        assert!(judge(text).is_ok(), "{text}");
    }
}

#[test]
fn hidden_reads_and_shared_storage_are_refused() {
    check(
        &[
            "a(1:3) = a(1:3) .cross. b(1:3)",
            "type(vector) a(n), b(n); a = (a) * b",
            "a(1:n) = f(a(1))",
            "a(1:n) = f(a(1:n))",
            "external abs; a(1:n) = abs(a(1:n))",
            "common /grid/ a(9); a = f(2)",
            "real a(9), b(9); equivalence (a(2), b(1)); a = b",
            "real a(9); equivalence (a(2), x); a = a * x",
            "real, target :: a(:), b(:); a = b",
            "integer, target :: a(9); integer, pointer :: k; a = b(k)",
            "character(9) s; s(2:9) = s(1:8)",
            "character(9) s(4); s(1:2)(2:3) = 'ab'",
            "character(len=:), allocatable :: s(:); s = s // 'x'",
            "use grid; a(1:n) = b(1:n)",
            "a(1:3) = bessel_jn(1, 4, x)",
            "real a(n); a = pack(a, a > 0)",
            "a(1:n) = b(1:n) & ! and so on + a(n:1:-1)",
        ],
        expect![[r#"
            > a(1:3) = a(1:3) .cross. b(1:3)
            cannot tell which elements `.cross.` reads in `a(1:3) .cross. b(1:3)`
            if it is elemental, write `+` in its place
            > type(vector) a(n), b(n); a = (a) * b
            cannot tell which elements of `b` are read by `(a) * b`, as it has a derived type
            if the operation is elemental, declare the array as `real`
            > a(1:n) = f(a(1))
            cannot tell which elements of `a` are read by `f(a(1))`
            if `f` takes only its value, write `(a(1))`
            > a(1:n) = f(a(1:n))
            cannot tell which elements of `a` are read by `f(a(1:n))`
            if `f` is an array, declare it first, as in "real f(n); ..."; a function has to be declared elemental
            > external abs; a(1:n) = abs(a(1:n))
            cannot tell which elements of `a` are read by `abs(a(1:n))`
            if `abs` is an array, declare it first, as in "real abs(n); ..."; a function has to be declared elemental
            > common /grid/ a(9); a = f(2)
            `f` may be a function that reads `a` in its common block
            if it is an array, declare it first, as in "real f(n); ..."
            > real a(9), b(9); equivalence (a(2), b(1)); a = b
            `a` and `b` may share storage, as one is in an `equivalence`
            write both as sections of one array
            > real a(9); equivalence (a(2), x); a = a * x
            `a` and `x` may share storage, as one is in an `equivalence`
            write both as sections of one array
            > real, target :: a(:), b(:); a = b
            `a` and `b` may share storage, as an argument with `target` may overlap another target
            declare one of them without `target`
            > integer, target :: a(9); integer, pointer :: k; a = b(k)
            `a` and `k` may share storage, as one is a pointer
            write the section that it points to, or declare the other without `target`
            > character(9) s; s(2:9) = s(1:8)
            `s` is a string, and no array
            > character(9) s(4); s(1:2)(2:3) = 'ab'
            the substring `s(1:2)(2:3)` cannot be analysed
            give it a plain name
            > character(len=:), allocatable :: s(:); s = s // 'x'
            cannot tell whether `s` gets a new length or type
            write `s(:)`, which keeps both
            > use grid; a(1:n) = b(1:n)
            cannot tell what the module `grid` declares
            declare the names that it gives in its place
            > a(1:3) = bessel_jn(1, 4, x)
            the shape of `bessel_jn(1, 4, x)` cannot be analysed
            give it a name, as in `b(1:n)`
            > real a(n); a = pack(a, a > 0)
            the shape of `pack(a, a > 0)` cannot be analysed
            give it a name, as in `b(1:n)`
            > a(1:n) = b(1:n) & ! and so on + a(n:1:-1)
            `a(1:n) = b(1:n) &` is continued, but no line follows
            a comment takes the rest of its line, so leave it out when you join lines
        "#]],
    );
    let accepted = [
        "a(1:n) = f((a(1)))",
        "type(vector) a(n); a = cshift(a, 1)",
        "real, target :: a(9), b(9); a = b",
        "common a(9), b(9); a = b",
        "real, pointer :: p(:); integer, target :: n; p(1:n) = 0",
        "real, pointer :: p(:); forall (i=1:n) p(i) = p(i+1) * i",
    ];
    accepted.iter().for_each(|text| assert!(judge(text).is_ok(), "{text}"));
}

#[test]
fn what_is_not_affine_or_not_fortran_is_refused() {
    check(
        &[
            "real a(n); a = cshift(a, k)",
            "real a(n); a = cshift(a, 1000)",
            "forall (i=1:n, j=1:n, i*j == 6) a(i,j) = a(j,i)",
            "integer v(n); a(v) = a(1:n)",
            "a([1,2,1]) = 0",
            "forall (i=1:n, j=1:i) a(i,j) = 0",
            "forall (i=1:n:k) a(i) = 0",
            "forall (i=1,n) a(i) = 0",
            "forall (i=1:n, b(1:n) > 0) a(i) = 0",
            "forall (i=1:n); a(i) = 0",
            "forall (i=1:n) a(i) = 0; end forall",
            "where (m) a(1:n) = 0 elsewhere a(1:n) = 1",
            "where (m); a(1:n) = 0; elsewhere; elsewhere; end where",
            "where (m); forall (i=1:n) a(i,:) = 0; end where",
            "where (m(1:n)) a(1) = 0",
            "do i = 2, n; a(i) = a(i-1); end do",
            "allocate(a(n)); a(:) = 0",
            "a(1:n) = cshift(b, 1)",
            "real a(n,n); a(:,1) = sum(a, dim=k)",
            "real a(n); a = transpose(a)",
            "real a(n,m); a = reshape(a, [n, m])",
            "a(1:3) = (/ 1, 2, 3 )",
            "logical, parameter :: t = .not. t; forall (i=1:2, t) a(i) = 0",
            "integer, parameter :: v(*) = v; a(v) = 0",
            "integer, parameter :: v(4) = [1, 2, 3]; a(v) = 0",
            "integer, parameter :: v(3) = [1, 2, 3]; a(1:v(4)) = 0",
        ],
        expect![[r#"
            > real a(n); a = cshift(a, k)
            `cshift(a, k)` is not affine, as it needs the remainder of `k` by a size
            make the shift or the size a constant, or bound the shift, as in `max(0, min(k, n))`
            > real a(n); a = cshift(a, 1000)
            `cshift(a, 1000)` is not affine, as it needs the remainder of `1000` by a size
            make the shift or the size a constant, or bound the shift, as in `max(0, min(k, n))`
            > forall (i=1:n, j=1:n, i*j == 6) a(i,j) = a(j,i)
            `i*j` is not affine
            a bound may use `+`, `-`, `min`, `max`, `abs` and `size`, and `*`, `/` and `mod` with a constant
            > integer v(n); a(v) = a(1:n)
            cannot tell which elements `a(v)` assigns, as `v` is not known
            declare a vector as in "integer, parameter :: v(3) = [3,1,2]; ...", or give a scalar a plain name
            > a([1,2,1]) = 0
            an element of `a` is assigned twice at once
            Fortran forbids that: each position or index needs an element of its own
            > forall (i=1:n, j=1:i) a(i,j) = 0
            `j=1:i` uses `i`, an index of the same `forall`
            Fortran forbids that; use a mask, or a `forall` inside another
            > forall (i=1:n:k) a(i) = 0
            the step `k` is no constant, so the section is not affine
            give its variables values, as in "integer, parameter :: k = 2; ..."
            > forall (i=1,n) a(i) = 0
            expected `:` after `forall (i=1`, but found `,`
            > forall (i=1:n, b(1:n) > 0) a(i) = 0
            `b(1:n) > 0` has rank 1, where a scalar is needed
            > forall (i=1:n); a(i) = 0
            `forall (i=1:n)` has no `end forall`
            > forall (i=1:n) a(i) = 0; end forall
            `end forall` is out of place
            a construct holds only assignments, `where` and `forall`, with `;` after each line
            > where (m) a(1:n) = 0 elsewhere a(1:n) = 1
            expected the end of the statement after `where (m) a(1:n) = 0`, but found `elsewhere`
            put `;` in the place of each line end
            > where (m); a(1:n) = 0; elsewhere; elsewhere; end where
            `elsewhere` is out of place
            a construct holds only assignments, `where` and `forall`, with `;` after each line
            > where (m); forall (i=1:n) a(i,:) = 0; end where
            the `forall` over `i=1:n` cannot stand in a `where`
            > where (m(1:n)) a(1) = 0
            `a(1)` is one element, and a `where` assigns arrays
            > do i = 2, n; a(i) = a(i-1); end do
            `do` cannot be analysed
            to ask whether a loop acts as an array assignment, write it as "forall (i=1:n) ..."
            > allocate(a(n)); a(:) = 0
            `allocate(a(n))` is no declaration and no assignment
            leave it out, if it changes no bound and no pointer
            > a(1:n) = cshift(b, 1)
            `b` is no known array
            declare it first, as in "real b(n); ..."
            > real a(n,n); a(:,1) = sum(a, dim=k)
            `sum(a, dim=k)` needs a constant dimension from 1 to 2
            > real a(n); a = transpose(a)
            `transpose(a)` needs an array of rank 2
            > real a(n,m); a = reshape(a, [n, m])
            `reshape(a, [n, m])` is affine only if all extents but the last are constants
            give its variables values, as in "integer, parameter :: k = 2; ..."
            > a(1:3) = (/ 1, 2, 3 )
            expected `,` or `/)` after `a(1:3) = (/ 1, 2, 3`, but found `)`
            > logical, parameter :: t = .not. t; forall (i=1:2, t) a(i) = 0
            `t` is defined by itself, or more than 200 operations deep
            > integer, parameter :: v(*) = v; a(v) = 0
            `v` is defined by itself, or more than 200 operations deep
            > integer, parameter :: v(4) = [1, 2, 3]; a(v) = 0
            `v` and its value `[1, 2, 3]` differ in shape
            > integer, parameter :: v(3) = [1, 2, 3]; a(1:v(4)) = 0
            `v(4)` lies outside `v`
        "#]],
    );
}
