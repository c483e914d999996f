//! The wording of reports and mistakes on plain sections.

use expect_test::expect;

use super::{check, judge};

#[test]
fn disjoint_columns_need_no_copy() {
    check(
        &["x(1:n,1:2) = x(1:n,3:4)", "X(:,1:2) = x(:,3:4) ! swap"],
        expect![[r#"
        > x(1:n,1:2) = x(1:n,3:4)
        x(1:n,1:2)             extents max(0, n) by 2
        x(1:n,3:4)             extents max(0, n) by 2
        shapes conform         always
        forward loop is safe   always
        reversed loop is safe  always
        temporary is needed    never
        > X(:,1:2) = x(:,3:4) ! swap
        X(:,1:2)               extents max(0, size_x_1) by 2
        x(:,3:4)               extents max(0, size_x_1) by 2
        shapes conform         always
        forward loop is safe   always
        reversed loop is safe  always
        temporary is needed    never
    "#]],
    );
}

#[test]
fn omitted_bounds_come_from_declarations() {
    check(
        &[
            "real(kind=8), intent(in out) :: a(0:n); a(1:) = a(:n-1)",
            "INTEGER, PARAMETER :: k = 3; DOUBLE PRECISION, DIMENSION(10) :: a, b; a(10:1:-k) = b(::k) * 1.d-3",
            "real a(5); a(::-1) = a(1:0)",
            "real*8 x(10,*); x(:,1) = x(10:1:-1,k)",
            "a = a(size(a):1:-1)",
            "real a(-2:2); a(lbound(a,1):0) = a(0:ubound(a, dim=1))",
        ],
        expect![[r#"
            > real(kind=8), intent(in out) :: a(0:n); a(1:) = a(:n-1)
            a(1:)                  extent max(0, n)
            a(:n-1)                extent max(0, n)
            shapes conform         always
            forward loop is safe   when n <= 1
            reversed loop is safe  always
            temporary is needed    never
            > INTEGER, PARAMETER :: k = 3; DOUBLE PRECISION, DIMENSION(10) :: a, b; a(10:1:-k) = b(::k) * 1.d-3
            a(10:1:-k)             extent 4
            b(::k)                 extent 4
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
            > real a(5); a(::-1) = a(1:0)
            a(::-1)                extent 0
            a(1:0)                 extent 0
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
            > real*8 x(10,*); x(:,1) = x(10:1:-1,k)
            x(:,1)                 extent 10
            x(10:1:-1,k)           extent 10
            shapes conform         always
            forward loop is safe   when k >= 2 or k <= 0
            reversed loop is safe  when k >= 2 or k <= 0
            temporary is needed    when k = 1
            > a = a(size(a):1:-1)
            a                      extent max(0, size_a)
            a(size(a):1:-1)        extent max(0, size_a)
            shapes conform         always
            forward loop is safe   when size_a <= 1
            reversed loop is safe  when size_a <= 1
            temporary is needed    when size_a >= 2
            > real a(-2:2); a(lbound(a,1):0) = a(0:ubound(a, dim=1))
            a(lbound(a,1):0)       extent 3
            a(0:ubound(a, dim=1))  extent 3
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  never
            temporary is needed    never
        "#]],
    );
}

#[test]
fn scalars_and_elemental_calls_are_understood() {
    check(
        &[
            "a(1:n) = a(1:n) / a(1) + f(x, b(i*j)) * sum(c(1:m))",
            "p(1:n:2) = .not. p(2:n:2) .and. 1.eq.k",
            "a(1:3) = a(1:4)",
        ],
        expect![[r#"
            > a(1:n) = a(1:n) / a(1) + f(x, b(i*j)) * sum(c(1:m))
            a(1:n)                 extent max(0, n)
            a(1:n)                 extent max(0, n)
            a(1)                   one element
            shapes conform         always
            forward loop is safe   when n <= 1
            reversed loop is safe  always
            temporary is needed    never
            > p(1:n:2) = .not. p(2:n:2) .and. 1.eq.k
            p(1:n:2)               extent max(0, floor((1 + n)/2))
            p(2:n:2)               extent max(0, floor((n)/2))
            shapes conform         when n <= 0 or (n) mod 2 = 0
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
            > a(1:3) = a(1:4)
            a(1:3)          extent 3
            a(1:4)          extent 4
            shapes conform  never
        "#]],
    );
}

#[test]
fn mistakes_name_their_cause() {
    check(
        &[
            "",
            "a(1:n = b(1:n)",
            "a[1:n] = 0",
            "a(1:n) = b(1:n) c",
            "a(1:n) = é",
            "a(1:n) = p%x(1:n)",
            "a(1:n:0) = 1",
            "a(1:n:k) = 1",
            "a(1:n*m) = 1",
            "a(1:n/0) = 1",
            "a(1:2**99999) = 1",
            "a(1.5:n) = 1",
            "a = b(1:n)",
            "a(1:n) = b(1:n,1:2)",
            "a(1:n) = a(1:n,1)",
            "a(1:n) = b(v(1:n))",
            "real x(10,*); x(1,:) = 0",
            "real, pointer :: p(:); a(1:n) = p(1:n)",
            "a(1:n) = 0; b(1:n) = 0",
            "real, target :: a(9); real, pointer :: x; a = a * x",
            "real(8 a(n); a = 0",
            "real :: 3; a(:) = 0",
            "a(1,,2) = 0",
            "real a(n,m); b(1:size(a)) = 0",
            "real a(n); a(1:size(a, mask=1)) = 0",
            "real a(n); a(1:size(a, 1, dim=1)) = 0",
            "real a(n); a(1:ubound(a, kind=1)) = 0",
            "integer, parameter :: k = k + 1; a(1:k) = 0",
            "integer, parameter :: dp = kind(1.0); a(1:dp) = 0",
        ],
        expect![[r#"
            > 
            this is no assignment
            write one as Fortran does: "a(2:n) = a(1:n-1)"
            > a(1:n = b(1:n)
            expected `,` or `)` after `a(1:n`, but found `=`
            > a[1:n] = 0
            expected `=` after `a`, but found `[`
            Fortran writes subscripts as `a(1:n)`
            > a(1:n) = b(1:n) c
            expected the end of the statement after `a(1:n) = b(1:n)`, but found `c`
            > a(1:n) = é
            expected a name or a number after `a(1:n) =`, but found `é`
            > a(1:n) = p%x(1:n)
            the component `p%x(1:n)` cannot be analysed
            give it a plain name
            > a(1:n:0) = 1
            the step of a section cannot be 0
            > a(1:n:k) = 1
            the step `k` is no constant, so the section is not affine
            give its variables values, as in "integer, parameter :: k = 2; ..."
            > a(1:n*m) = 1
            `n*m` is not affine
            a bound may use `+`, `-`, `min`, `max`, `abs` and `size`, and `*`, `/` and `mod` with a constant
            > a(1:n/0) = 1
            `n/0` divides by 0
            > a(1:2**99999) = 1
            `2**99999` is larger than 2^4096
            > a(1.5:n) = 1
            a subscript must be an integer, and `1.5` is not
            > a = b(1:n)
            the shape of `a` is not known
            write `a(:)`, or declare it first, as in "real a(n); ..."
            > a(1:n) = b(1:n,1:2)
            `a(1:n)` has rank 1 and `b(1:n,1:2)` has rank 2, so their shapes never conform
            > a(1:n) = a(1:n,1)
            `a` has rank 1, so `a(1:n,1)` needs that many subscripts
            > a(1:n) = b(v(1:n))
            cannot tell which elements of `v(1:n)` are read by `b(v(1:n))`
            if `b` is an array, declare it first, as in "real b(n); ..."; a function has to be declared elemental
            > real x(10,*); x(1,:) = 0
            `x` has an assumed size, so its last dimension has no upper bound
            state one in the section
            > real, pointer :: p(:); a(1:n) = p(1:n)
            `a` and `p` may share storage, as one is a pointer
            write the section that it points to, or declare the other without `target`
            > a(1:n) = 0; b(1:n) = 0
            `a(1:n) = 0` is no declaration
            only declarations, such as `real a(0:n);`, may come before the one assignment
            > real, target :: a(9); real, pointer :: x; a = a * x
            `a` and `x` may share storage, as one is a pointer
            write the section that it points to, or declare the other without `target`
            > real(8 a(n); a = 0
            expected `)` after `real(8 a(n)`
            > real :: 3; a(:) = 0
            expected a name after `real ::`, but found `3`
            > a(1,,2) = 0
            expected a subscript after `a(1,`, but found `,`
            > real a(n,m); b(1:size(a)) = 0
            `size(a)` is not affine
            a bound may use `+`, `-`, `min`, `max`, `abs` and `size`, and `*`, `/` and `mod` with a constant
            > real a(n); a(1:size(a, mask=1)) = 0
            `size(a, mask=1)` has no argument `mask`
            it takes `size(array, dim, kind)`
            > real a(n); a(1:size(a, 1, dim=1)) = 0
            `size(a, 1, dim=1)` gives `dim` twice
            it takes `size(array, dim, kind)`
            > real a(n); a(1:ubound(a, kind=1)) = 0
            `ubound(a, kind=1)` has rank 1, where a scalar is needed
            > integer, parameter :: k = k + 1; a(1:k) = 0
            `k` is defined by itself, or more than 200 operations deep
            > integer, parameter :: dp = kind(1.0); a(1:dp) = 0
            `kind(1.0)` is not affine
            a bound may use `+`, `-`, `min`, `max`, `abs` and `size`, and `*`, `/` and `mod` with a constant
        "#]],
    );
    assert!(judge(&format!("a(1:n) = {}1", "-(".repeat(100_000))).is_err());
}

#[test]
fn keywords_name_the_arguments() {
    check(
        &[
            "real a(5,7), b(35); b(1:size(a,kind=2)) = 0",
            "real a(5,0:7); b(lbound(kind=1, dim=2, array=a):size(a, 1, 2)) = 0",
            "a(2:n) = merge(a(1:n-1), 0.0, mask=a(2:n)>0)",
            "a(1:n) = sum(b(1:m), dim=1) + count(c(1:m,:) > 0, kind=8) + maxval(c(:,:), c(:,:) < a(1))",
            "real x(4,5,6); a(1:n) = ubound(x, kind=8)",
        ],
        expect![[r#"
            > real a(5,7), b(35); b(1:size(a,kind=2)) = 0
            b(1:size(a,kind=2))    extent 35
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
            > real a(5,0:7); b(lbound(kind=1, dim=2, array=a):size(a, 1, 2)) = 0
            b(lbound(kind=1, dim=2, array=a):size(a, 1, 2))  extent 6
            shapes conform                            always
            forward loop is safe                      always
            reversed loop is safe                     always
            temporary is needed                       never
            > a(2:n) = merge(a(1:n-1), 0.0, mask=a(2:n)>0)
            a(2:n)                 extent max(0, -1 + n)
            a(1:n-1)               extent max(0, -1 + n)
            a(2:n)                 extent max(0, -1 + n)
            shapes conform         always
            forward loop is safe   when n <= 2
            reversed loop is safe  always
            temporary is needed    never
            > a(1:n) = sum(b(1:m), dim=1) + count(c(1:m,:) > 0, kind=8) + maxval(c(:,:), c(:,:) < a(1))
            a(1:n)                 extent max(0, n)
            a(1)                   one element
            shapes conform         always
            forward loop is safe   when n <= 1
            reversed loop is safe  always
            temporary is needed    never
            > real x(4,5,6); a(1:n) = ubound(x, kind=8)
            a(1:n)                 extent max(0, n)
            ubound(x, kind=8)      extent 3
            shapes conform         when n = 3
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
        "#]],
    );
}

#[test]
fn deferred_bounds_are_parameters_and_a_whole_allocatable_takes_the_new_shape() {
    check(
        &[
            "real, allocatable :: a(:); a(1:) = a(:ubound(a,1)-1)",
            "real, pointer :: p(:) => null(); real b(n); p(:n) = p(1:n) + b",
            "real a(:); allocatable a; a = a(lbound(a,1)+1:)",
            "real, allocatable :: a(:); a = b(1:n) + c(1:m)",
            "real, allocatable :: a(:); a(:) = b(1:n)",
        ],
        expect![[r#"
            > real, allocatable :: a(:); a(1:) = a(:ubound(a,1)-1)
            a(1:)                  extent max(0, -1 + lbound_a + size_a)
            a(:ubound(a,1)-1)      extent max(0, -1 + size_a)
            shapes conform         when (lbound_a = 0 and size_a >= 2) or size_a = 0 or (size_a = 1 and lbound_a <= 0)
            forward loop is safe   when 0 < size_a <= 2 or lbound_a = 1
            reversed loop is safe  always
            temporary is needed    never
            > real, pointer :: p(:) => null(); real b(n); p(:n) = p(1:n) + b
            p(:n)                  extent max(0, 1 - lbound_p + n)
            p(1:n)                 extent max(0, n)
            b                      extent max(0, n)
            shapes conform         when (n <= 0 and n < lbound_p) or lbound_p = 1
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
            > real a(:); allocatable a; a = a(lbound(a,1)+1:)
            a                      extent max(0, size_a)
            a(lbound(a,1)+1:)      extent max(0, -1 + size_a)
            shapes conform         always
            array is reallocated   when size_a > 0
            forward loop is safe   when 0 <= size_a <= 1
            reversed loop is safe  when 0 <= size_a <= 1
            temporary is needed    when size_a >= 2
            > real, allocatable :: a(:); a = b(1:n) + c(1:m)
            a                      extent max(0, size_a)
            b(1:n)                 extent max(0, n)
            c(1:m)                 extent max(0, m)
            shapes conform         when size_a >= 0 and ((n <= 0 and m <= 0) or m = n)
            array is reallocated   when (size_a >= 0 and n > size_a) or (size_a > 0 and n <= 0) or (m = n and size_a > 0 and n < size_a)
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
            > real, allocatable :: a(:); a(:) = b(1:n)
            a(:)                   extent max(0, size_a)
            b(1:n)                 extent max(0, n)
            shapes conform         when (size_a = 0 and n <= 0) or (n = size_a and size_a > 0)
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
        "#]],
    );
}

#[test]
fn what_no_bound_uses_may_be_any_expression() {
    check(
        &[
            "implicit none; integer, parameter :: dp = kind(1.0d0), w(2) = [1, 2]; real(dp) a(n*m); a(2:9) = a(1:8)",
            "integer k; parameter (k = 2); a(1:k) = a(1:k) * (1.0, -2.e0_dp) + sum(b(1:n*m:j)) + len('a;b!')",
        ],
        expect![[r#"
            > implicit none; integer, parameter :: dp = kind(1.0d0), w(2) = [1, 2]; real(dp) a(n*m); a(2:9) = a(1:8)
            a(2:9)                 extent 8
            a(1:8)                 extent 8
            shapes conform         always
            forward loop is safe   never
            reversed loop is safe  always
            temporary is needed    never
            > integer k; parameter (k = 2); a(1:k) = a(1:k) * (1.0, -2.e0_dp) + sum(b(1:n*m:j)) + len('a;b!')
            a(1:k)                 extent 2
            a(1:k)                 extent 2
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
        "#]],
    );
}
