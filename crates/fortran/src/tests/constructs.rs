//! The reports on `forall` and `where`, as people write them.

use expect_test::expect;

use super::{check, judge};

#[test]
fn forall_is_a_nest_of_loops() {
    check(
        &[
            "FORALL(I=2:N-1) X(I) = 0.5*(X(I-1)+X(I+1))",
            "forall (i = n:2:-1) z(i) = z(i-1) + b(i)",
            "forall (integer :: i=1:n, j=1:n, i /= j) a(i,j) = a(j,i)",
            "forall (i=1:n, j=1:n, i < j .and. a(i,j) > 0.) a(i,j) = a(j,i)",
            "forall (i=2:n, j=1:m) u(i,j) = u(i-1,j) + u(i,j+1)",
            "rows: forall (i=1:n)\n  forall (j=i+1:n) a(i,j) = a(j,i) ! mirror\nend forall rows",
            "forall (i=1:n) a(i,1:i) = a(1:m,i)",
            "forall (i=1:n); a(i) = b(i); c(i) = a(i-1) + a(i+1); endforall",
            "forall (i=1:n) a(1) = b(i)",
            "real a(i); forall (i=1:2) a(i) = a(size(a))",
            "forall (i=1:n, j=1:n, i*j > 3) a(i,j) = 2*a(i,j)",
        ],
        expect![[r#"
            > FORALL(I=2:N-1) X(I) = 0.5*(X(I-1)+X(I+1))
            I=2:N-1                extent max(0, -2 + N)
            X(I)                   one element
            X(I-1)                 one element
            X(I+1)                 one element
            shapes conform         always
            forward loop is safe   when N <= 3
            reversed loop is safe  when N <= 3
            temporary is needed    when N >= 4
            > forall (i = n:2:-1) z(i) = z(i-1) + b(i)
            i = n:2:-1             extent max(0, -1 + n)
            z(i)                   one element
            z(i-1)                 one element
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  when n <= 2
            temporary is needed    never
            > forall (integer :: i=1:n, j=1:n, i /= j) a(i,j) = a(j,i)
            i=1:n                  extent max(0, n)
            j=1:n                  extent max(0, n)
            a(i,j)                 one element
            a(j,i)                 one element
            shapes conform         always
            forward loop is safe   when n <= 1
            reversed loop is safe  when n <= 1
            temporary is needed    when n >= 2
            > forall (i=1:n, j=1:n, i < j .and. a(i,j) > 0.) a(i,j) = a(j,i)
            i=1:n                  extent max(0, n)
            j=1:n                  extent max(0, n)
            a(i,j)                 one element
            a(i,j)                 one element
            a(j,i)                 one element
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
            > forall (i=2:n, j=1:m) u(i,j) = u(i-1,j) + u(i,j+1)
            i=2:n                   extent max(0, -1 + n)
            j=1:m                   extent max(0, m)
            u(i,j)                  one element
            u(i-1,j)                one element
            u(i,j+1)                one element
            shapes conform          always
            forward loop is safe    when n <= 2 or m <= 0
            reversed loop is safe   when n <= 1 or m <= 1
            temporary is needed     when n >= 3 and m >= 2
            or reverse only loop i  when n >= 3 and m >= 2
            > rows: forall (i=1:n)
              forall (j=i+1:n) a(i,j) = a(j,i) ! mirror
            end forall rows
            i=1:n                  extent max(0, n)
            j=i+1:n                extent max(0, n - i)
            a(i,j)                 one element
            a(j,i)                 one element
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
            > forall (i=1:n) a(i,1:i) = a(1:m,i)
            i=1:n                  extent max(0, n)
            a(i,1:i)               extent max(0, i)
            a(1:m,i)               extent max(0, m)
            shapes conform         when n <= 0 or (n = 1 and m = 1)
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
            > forall (i=1:n); a(i) = b(i); c(i) = a(i-1) + a(i+1); endforall
            i=1:n                  extent max(0, n)
            a(i)                   one element
            c(i)                   one element
            a(i-1)                 one element
            a(i+1)                 one element
            shapes conform         always
            forward loop is safe   when n <= 1
            reversed loop is safe  when n <= 1
            temporary is needed    when n >= 2
            or use separate loops  when n >= 2
            > forall (i=1:n) a(1) = b(i)
            i=1:n                      extent max(0, n)
            a(1)                       one element
            shapes conform             always
            element is assigned twice  when n >= 2
            forward loop is safe       always
            reversed loop is safe      always
            temporary is needed        never
            > real a(i); forall (i=1:2) a(i) = a(size(a))
            i=1:2                  extent 2
            a(i)                   one element
            a(size(a))             one element
            shapes conform         always
            forward loop is safe   when i >= 2 or i <= 0
            reversed loop is safe  when i >= 3 or i <= 1
            temporary is needed    never
            > forall (i=1:n, j=1:n, i*j > 3) a(i,j) = 2*a(i,j)
            i=1:n                  extent max(0, n)
            j=1:n                  extent max(0, n)
            a(i,j)                 one element
            a(i,j)                 one element
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
        "#]],
    );
}

#[test]
fn a_mask_of_data_gets_answers_for_all_its_values() {
    check(
        &[
            "real a(n); where (a < 0.) a = -a",
            "WHERE(mask) a(2:n)=a(1:n-1)",
            "where (idx > 0) a(1:n) = a(n:1:-1)",
            "where (a(1:n-1) .GT. 0.0)\n  a(2:n) = 1.0\nELSE WHERE (b(1:m) < 0)\n  a(2:n) = 2.0\nelsewhere\n  a(2:n) = 0\nEND WHERE",
            "real a(n), b(n); where (b > 0); a = 1/b; where (a > 1) b = a; elsewhere; a = 0; end where",
            "real a(4); where ([.true., .false., .false., .true.]) a = cshift(a, -1)",
            "real a(n,n); where (spread([(i,i=1,n)],2,n) > spread([(j,j=1,n)],1,n)) a = transpose(a)",
            "real a(n); where (a > 0) a = a / sum(a)",
        ],
        expect![[r#"
            > real a(n); where (a < 0.) a = -a
            a                      extent max(0, n)
            a                      extent max(0, n)
            a                      extent max(0, n)
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
            > WHERE(mask) a(2:n)=a(1:n-1)
            a(2:n)                 extent max(0, -1 + n)
            a(1:n-1)               extent max(0, -1 + n)
            shapes conform         always
            forward loop is safe   when n <= 2
            reversed loop is safe  always
            temporary is needed    never
            data decides           safe means safe for any `mask`
            > where (idx > 0) a(1:n) = a(n:1:-1)
            a(1:n)                 extent max(0, n)
            a(n:1:-1)              extent max(0, n)
            shapes conform         always
            forward loop is safe   when n <= 1
            reversed loop is safe  when n <= 1
            temporary is needed    when n >= 2
            data decides           safe means safe for any `idx > 0`
            > where (a(1:n-1) .GT. 0.0)
              a(2:n) = 1.0
            ELSE WHERE (b(1:m) < 0)
              a(2:n) = 2.0
            elsewhere
              a(2:n) = 0
            END WHERE
            a(1:n-1)               extent max(0, -1 + n)
            a(2:n)                 extent max(0, -1 + n)
            b(1:m)                 extent max(0, m)
            a(2:n)                 extent max(0, -1 + n)
            a(2:n)                 extent max(0, -1 + n)
            shapes conform         when (n <= 1 and m <= 0) or m = -1 + n
            forward loop is safe   when n <= 1 or (m = -1 + n and n <= 2)
            reversed loop is safe  always
            temporary is needed    never
            data decides           safe means safe for any `a(1:n-1) .GT. 0.0` and `b(1:m) < 0`
            > real a(n), b(n); where (b > 0); a = 1/b; where (a > 1) b = a; elsewhere; a = 0; end where
            b                      extent max(0, n)
            a                      extent max(0, n)
            b                      extent max(0, n)
            a                      extent max(0, n)
            b                      extent max(0, n)
            a                      extent max(0, n)
            a                      extent max(0, n)
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
            > real a(4); where ([.true., .false., .false., .true.]) a = cshift(a, -1)
            [.true., .false., .false., .true.]  extent 4
            a                                   extent 4
            cshift(a, -1)                       extent 4
            shapes conform                      always
            forward loop is safe                always
            reversed loop is safe               never
            temporary is needed                 never
            > real a(n,n); where (spread([(i,i=1,n)],2,n) > spread([(j,j=1,n)],1,n)) a = transpose(a)
            spread([(i,i=1,n)],2,n)  extents max(0, n) by max(0, n)
            spread([(j,j=1,n)],1,n)  extents max(0, n) by max(0, n)
            a                        extents max(0, n) by max(0, n)
            transpose(a)             extents max(0, n) by max(0, n)
            shapes conform           always
            forward loop is safe     always
            reversed loop is safe    always
            temporary is needed      never
            > real a(n); where (a > 0) a = a / sum(a)
            a                      extent max(0, n)
            a                      extent max(0, n)
            a                      extent max(0, n)
            sum(a)                 one element
            shapes conform         always
            forward loop is safe   when n <= 1
            reversed loop is safe  when n <= 1
            temporary is needed    when n >= 2
            data decides           safe means safe for any `a > 0`
        "#]],
    );
}

#[test]
fn lines_are_read_as_people_write_them() {
    let pasted = "subroutine shift(a, n)\n\
        \x20 use iso_fortran_env, only: real64 ! it's \"portable\"\n\
        \timplicit none\n\
        \x20 interface\n    elemental real function f(x)\n real, intent(in) :: x\n end function\n end interface\n\
        \x20 integer, intent(in) :: n\n\
        \x20 real(real64) :: a(n)\n\n\
        \x20 a(2:n) = f(a(2:n)) &  ! the cell; then\n\
        \x20 ! its neighbour\n\
        \x20     & + len(\"it's !\") * a(1:n-&\n&1)\n\
        end subroutine shift\n";
    check(
        &[pasted],
        expect![[r#"
        > subroutine shift(a, n)
          use iso_fortran_env, only: real64 ! it's "portable"
        	implicit none
          interface
            elemental real function f(x)
         real, intent(in) :: x
         end function
         end interface
          integer, intent(in) :: n
          real(real64) :: a(n)

          a(2:n) = f(a(2:n)) &  ! the cell; then
          ! its neighbour
              & + len("it's !") * a(1:n-&
        &1)
        end subroutine shift

        a(2:n)                 extent max(0, -1 + n)
        a(2:n)                 extent max(0, -1 + n)
        a(1:n-1)               extent max(0, -1 + n)
        shapes conform         always
        forward loop is safe   when n <= 2
        reversed loop is safe  always
        temporary is needed    never
    "#]],
    );
    let verdict = judge(&pasted.replace('\n', "\r\n")).unwrap();
    assert!(!verdict.assignment.text.contains(['\n', '"']));
    assert!(judge(&verdict.assignment.text).unwrap().forward.is_equal(&verdict.forward).unwrap());
}
