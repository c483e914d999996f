//! The reports on vector subscripts and the functions that move elements.

use expect_test::expect;

use super::check;

#[test]
fn functions_move_elements() {
    check(
        &[
            "A = TRANSPOSE( A )",
            "real a(n); a = cshift(a, SHIFT=1)",
            "real a(n); a = cshift(a, n/2)",
            "real a(6); a = cshift(a, k)",
            "real a(n); a = cshift(a, max(0, min(k, n)))",
            "a(:,1) = cshift(a(:,2), k)",
            "real a(n); a = eoshift(a, k)",
            "real a(n,m); a = eoshift(a, shift=-1, boundary=a(:,1), dim=2)",
            "real a(n,m); integer s(n); a = cshift(a, s, 2)",
            "real a(n,m); a = a - spread(a(1,:), dim=1, ncopies=n)",
            "real a(n,m); a = a / spread(sum(a, 2), 2, m)",
            "w(k,1:n) = maxval(w(2:6,1:n), 1, mask = w(2:6,1:n) < 9)",
            "real a(n,n), x(n); x = matmul(a, x)",
            "real a(2,3); a = reshape(transpose(a), shape(a))",
            "real, allocatable :: a(:); a = [a, x]",
        ],
        expect![[r#"
            > A = TRANSPOSE( A )
            A                      extents max(0, size_a_1) by max(0, size_a_2)
            TRANSPOSE( A )         extents max(0, size_a_2) by max(0, size_a_1)
            shapes conform         when size_a_2 = size_a_1
            forward loop is safe   when size_a_1 <= 1
            reversed loop is safe  when size_a_1 <= 1
            temporary is needed    when size_a_1 >= 2
            > real a(n); a = cshift(a, SHIFT=1)
            a                      extent max(0, n)
            cshift(a, SHIFT=1)     extent max(0, n)
            shapes conform         always
            forward loop is safe   when n <= 1
            reversed loop is safe  when n <= 1
            temporary is needed    when n >= 2
            > real a(n); a = cshift(a, n/2)
            a                      extent max(0, n)
            cshift(a, n/2)         extent max(0, n)
            shapes conform         always
            forward loop is safe   when n <= 1
            reversed loop is safe  when n <= 1
            temporary is needed    when n >= 2
            > real a(6); a = cshift(a, k)
            a                      extent 6
            cshift(a, k)           extent 6
            shapes conform         always
            forward loop is safe   when (k) mod 6 = 0
            reversed loop is safe  when (k) mod 6 = 0
            temporary is needed    when (k) mod 6 > 0
            > real a(n); a = cshift(a, max(0, min(k, n)))
            a                             extent max(0, n)
            cshift(a, max(0, min(k, n)))  extent max(0, n)
            shapes conform                always
            forward loop is safe          when k >= n or k <= 0
            reversed loop is safe         when k >= n or k <= 0
            temporary is needed           when 0 < k < n
            > a(:,1) = cshift(a(:,2), k)
            a(:,1)                 extent max(0, size_a_1)
            cshift(a(:,2), k)      extent max(0, size_a_1)
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
            > real a(n); a = eoshift(a, k)
            a                      extent max(0, n)
            eoshift(a, k)          extent max(0, n)
            shapes conform         always
            forward loop is safe   when k >= 0 or k <= -n
            reversed loop is safe  when k >= n or k <= 0
            temporary is needed    never
            > real a(n,m); a = eoshift(a, shift=-1, boundary=a(:,1), dim=2)
            a                                         extents max(0, n) by max(0, m)
            eoshift(a, shift=-1, boundary=a(:,1), dim=2)  extents max(0, n) by max(0, m)
            shapes conform                            always
            forward loop is safe                      when n <= 0 or m <= 1
            reversed loop is safe                     always
            temporary is needed                       never
            > real a(n,m); integer s(n); a = cshift(a, s, 2)
            a                      extents max(0, n) by max(0, m)
            cshift(a, s, 2)        extents max(0, n) by max(0, m)
            shapes conform         always
            forward loop is safe   when n <= 0 or m <= 1
            reversed loop is safe  when n <= 0 or m <= 1
            temporary is needed    when n > 0 and m >= 2
            data decides           safe means safe for any `s`
            > real a(n,m); a = a - spread(a(1,:), dim=1, ncopies=n)
            a                                 extents max(0, n) by max(0, m)
            a                                 extents max(0, n) by max(0, m)
            spread(a(1,:), dim=1, ncopies=n)  extents max(0, n) by max(0, m)
            shapes conform                    always
            forward loop is safe              when n <= 1 or m <= 0
            reversed loop is safe             always
            temporary is needed               never
            > real a(n,m); a = a / spread(sum(a, 2), 2, m)
            a                        extents max(0, n) by max(0, m)
            a                        extents max(0, n) by max(0, m)
            spread(sum(a, 2), 2, m)  extents max(0, n) by max(0, m)
            shapes conform           always
            forward loop is safe     when n <= 0 or m <= 1
            reversed loop is safe    when n <= 0 or m <= 1
            temporary is needed      when n > 0 and m >= 2
            > w(k,1:n) = maxval(w(2:6,1:n), 1, mask = w(2:6,1:n) < 9)
            w(k,1:n)                                  extent max(0, n)
            maxval(w(2:6,1:n), 1, mask = w(2:6,1:n) < 9)  extent max(0, n)
            shapes conform                            always
            forward loop is safe                      always
            reversed loop is safe                     always
            temporary is needed                       never
            > real a(n,n), x(n); x = matmul(a, x)
            x                      extent max(0, n)
            matmul(a, x)           extent max(0, n)
            shapes conform         always
            forward loop is safe   when n <= 1
            reversed loop is safe  when n <= 1
            temporary is needed    when n >= 2
            > real a(2,3); a = reshape(transpose(a), shape(a))
            a                                extents 2 by 3
            reshape(transpose(a), shape(a))  extents 2 by 3
            shapes conform                   always
            forward loop is safe             never
            reversed loop is safe            never
            temporary is needed              always
            > real, allocatable :: a(:); a = [a, x]
            a                      extent max(0, size_a)
            [a, x]                 extent max(0, 1 + size_a)
            shapes conform         always
            array is reallocated   always
            forward loop is safe   when size_a = 0
            reversed loop is safe  when size_a = 0
            temporary is needed    when size_a > 0
        "#]],
    );
}

#[test]
fn vectors_are_subscripts() {
    check(
        &[
            "e([3,1,2]) = e(1:3)",
            "e(1:3) = e((/ 2, 3, 3 /))",
            "integer, parameter :: v(*) = [(2*i, i=1,4)]; e(v) = e(v(4:1:-1) - 1)",
            "e(1:n) = e([(i+1, i=1,n)])",
            "e([i,j]) = e([j,i])",
            "e(1:2*n) = [(e(i), 0., i=1,n)]",
            "integer p(n); p = p(p)",
            "integer v(n); a(v) = a(v) + 1",
        ],
        expect![[r#"
            > e([3,1,2]) = e(1:3)
            e([3,1,2])             extent 3
            e(1:3)                 extent 3
            shapes conform         always
            forward loop is safe   never
            reversed loop is safe  never
            temporary is needed    always
            > e(1:3) = e((/ 2, 3, 3 /))
            e(1:3)                 extent 3
            e((/ 2, 3, 3 /))       extent 3
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  never
            temporary is needed    never
            > integer, parameter :: v(*) = [(2*i, i=1,4)]; e(v) = e(v(4:1:-1) - 1)
            e(v)                   extent 4
            e(v(4:1:-1) - 1)       extent 4
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
            > e(1:n) = e([(i+1, i=1,n)])
            e(1:n)                 extent max(0, n)
            e([(i+1, i=1,n)])      extent max(0, n)
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  when n <= 1
            temporary is needed    never
            > e([i,j]) = e([j,i])
            e([i,j])                   extent 2
            e([j,i])                   extent 2
            shapes conform             always
            element is assigned twice  when j = i
            forward loop is safe       never
            reversed loop is safe      never
            temporary is needed        always
            > e(1:2*n) = [(e(i), 0., i=1,n)]
            e(1:2*n)               extent max(0, 2n)
            e(i)                   one element
            [(e(i), 0., i=1,n)]    extent max(0, size([(e(i), 0., i=1,n)]))
            shapes conform         always
            forward loop is safe   when n <= 1
            reversed loop is safe  always
            temporary is needed    never
            > integer p(n); p = p(p)
            p                      extent max(0, n)
            p(p)                   extent max(0, n)
            shapes conform         always
            forward loop is safe   when n <= 1
            reversed loop is safe  when n <= 1
            temporary is needed    when n >= 2
            data decides           safe means safe for any `p`
            > integer v(n); a(v) = a(v) + 1
            a(v)                   extent max(0, n)
            a(v)                   extent max(0, n)
            shapes conform         always
            forward loop is safe   always
            reversed loop is safe  always
            temporary is needed    never
        "#]],
    );
}
