//! The verdicts against a simulation of the loops, and the wording of reports and mistakes.

use std::collections::HashSet;

use expect_test::{Expect, expect};

use super::{read_assignment, report};
use crate::analysis::sections::Verdict;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Space, Union, is_subset};

/// The text of a bound, and its value for `n` and `m`.
type Bound = (&'static str, fn(i64, i64) -> i64);

const BOUNDS: [Bound; 16] = [
    ("1", |_, _| 1),
    ("2", |_, _| 2),
    ("3", |_, _| 3),
    ("4", |_, _| 4),
    ("n", |n, _| n),
    ("N", |n, _| n),
    ("n-1", |n, _| n - 1),
    ("n + 1", |n, _| n + 1),
    ("2*n", |n, _| 2 * n),
    ("m", |_, m| m),
    ("n+m", |n, m| n + m),
    ("-m+2", |_, m| 2 - m),
    ("n/2", |n, _| n / 2),
    ("(m-3)/(-2)", |_, m| (m - 3) / -2),
    ("min(n, m)", i64::min),
    ("mod(n, 3) + abs(m)", |n, m| n % 3 + m.abs()),
];

#[derive(Clone, Copy)]
enum Subscript {
    Fixed(Bound),
    /// The bounds, a shift of both, and the step.
    Range(Bound, Bound, i64, i64),
}

struct Section(&'static str, Vec<Subscript>);

impl Section {
    fn text(&self) -> String {
        let text = |subscript: &Subscript| match *subscript {
            Subscript::Fixed((text, _)) => text.into(),
            Subscript::Range((first, _), (limit, _), shift, step) => {
                format!("{first}{shift:+}:{limit}{shift:+}:{step}")
            }
        };
        format!("{}({})", self.0, self.1.iter().map(text).collect::<Vec<_>>().join(","))
    }

    /// The shape, and the elements in Fortran's order.
    fn elements(&self, n: i64, m: i64) -> (Vec<usize>, Vec<Vec<i64>>) {
        let (mut shape, mut elements) = (Vec::new(), vec![Vec::new()]);
        for subscript in &self.1 {
            let values: Vec<i64> = match *subscript {
                Subscript::Fixed((_, value)) => vec![value(n, m)],
                Subscript::Range((_, first), (_, limit), shift, step) => {
                    let is_inside = |value: &i64| (limit(n, m) + shift - value) * step >= 0;
                    let values: Vec<_> = (0..).map(|t| first(n, m) + shift + t * step).take_while(is_inside).collect();
                    shape.push(values.len());
                    values
                }
            };
            elements =
                values.iter().flat_map(|&last| elements.iter().map(move |it| [&it[..], &[last]].concat())).collect();
        }
        (shape, elements)
    }
}

fn random_sections(random: &mut fastrand::Rng) -> Vec<Section> {
    let bound = |random: &mut fastrand::Rng| BOUNDS[random.usize(..BOUNDS.len()).min(random.usize(..2 * BOUNDS.len()))];
    let range = |random: &mut fastrand::Rng| {
        let (low, high, step) = (BOUNDS[random.usize(..2)], bound(random), [1, 1, 1, 2, 3][random.usize(..5)]);
        if random.u8(..4) == 0 { Subscript::Range(high, low, 0, -step) } else { Subscript::Range(low, high, 0, step) }
    };
    let fresh = |random: &mut _| {
        if fastrand::Rng::u8(random, ..5) == 0 { Subscript::Fixed(bound(random)) } else { range(random) }
    };
    let target: Vec<_> = (0..random.usize(1..=3)).map(|_| fresh(random)).collect();
    let mut sections = vec![Section("a", target.clone())];
    for _ in 0..random.usize(1..=2) {
        let is_element = random.u8(..8) == 0;
        let varied = |&subscript: &Subscript| match (subscript, random.u8(..6)) {
            (Subscript::Fixed(_), 0..3) => subscript,
            (Subscript::Fixed(_), _) => Subscript::Fixed(bound(random)),
            _ if is_element => Subscript::Fixed(bound(random)),
            (_, 0) => range(random),
            (Subscript::Range(first, limit, _, step), 1) => Subscript::Range(limit, first, random.i64(0..2), -step),
            (Subscript::Range(first, limit, _, step), _) => Subscript::Range(first, limit, random.i64(-2..3), step),
        };
        let mut subscripts: Vec<_> = target.iter().map(varied).collect();
        let turn = usize::from(random.u8(..5) == 0);
        subscripts.rotate_left(turn);
        sections.push(Section(["a", "A", "a", "b"][random.usize(..4)], subscripts));
    }
    sections
}

/// A block that takes from two of its neighbours.
fn random_stencil(random: &mut fastrand::Rng) -> Vec<Section> {
    let mut block = |reach: i64| {
        let range = |limit: usize| Subscript::Range(BOUNDS[0], BOUNDS[limit], random.i64(-reach..=reach), 1);
        Section("a", [4, 9].map(range).into())
    };
    vec![block(0), block(1), block(1)]
}

/// Runs the loops, with those in `backwards` reversed, and tells whether every read gets an old value.
fn loop_is_right(sections: &[Section], backwards: &[usize], n: i64, m: i64) -> bool {
    let (shape, written) = sections[0].elements(n, m);
    let aliases = sections[1..].iter().filter(|source| source.0 != "b");
    let sources: Vec<_> = aliases.map(|source| source.elements(n, m).1).collect();
    let mut overwritten = HashSet::new();
    (0..written.len()).all(|step| {
        let (mut position, mut stride) = (0, 1);
        for (dimension, &extent) in shape.iter().enumerate() {
            let index = step / stride % extent;
            position += stride * if backwards.contains(&dimension) { extent - 1 - index } else { index };
            stride *= extent;
        }
        let reads_old_values = sources.iter().all(|read| !overwritten.contains(&read[position % read.len()]));
        overwritten.insert(&written[position]);
        reads_old_values
    })
}

fn holds(values: &Union, n: i64, m: i64) -> bool {
    let point = values.params().iter().map(|name| Int::from(if &**name == "m" { m } else { n }));
    let point = Conjunct::of_point(values.params().len(), &Row::from_coefficients(point));
    is_subset(&[point], values.disjuncts_in(&Space::params())).unwrap()
}

fn judge(text: &str) -> crate::error::Result<Verdict> {
    read_assignment(text)?.judge()
}

#[test]
fn verdicts_agree_with_a_simulation() {
    let mut random = fastrand::Rng::with_seed(90);
    let mut seen = [0; 5];
    for round in 0..150 {
        let sections = if round % 4 == 0 { random_stencil(&mut random) } else { random_sections(&mut random) };
        let texts: Vec<_> = sections.iter().map(Section::text).collect();
        let text = format!("{} = 0.5 * abs({})", texts[0], texts[1..].join(" + "));
        let verdict = judge(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
        for (n, m) in (-2..7).flat_map(|n| [-1, 0, 2, 3, 5].map(|m| (n, m))) {
            let shapes: Vec<_> = sections.iter().map(|section| section.elements(n, m).0).collect();
            let conforms = shapes.iter().all(|shape| shape.is_empty() || *shape == shapes[0]);
            let is_right = |backwards: &[usize]| conforms && loop_is_right(&sections, backwards, n, m);
            let (forward, reversed) = (is_right(&[]), is_right(&[0, 1, 2]));
            let temporary = conforms && !forward && !reversed;
            let is_mixed = temporary && [&[0][..], &[1], &[2], &[0, 1], &[0, 2], &[1, 2]].into_iter().any(is_right);
            let mixed: Vec<_> = verdict.mixed.iter().filter(|(_, values)| holds(values, n, m)).collect();
            let sets = [&verdict.conforming, &verdict.forward, &verdict.reversed, &verdict.temporary];
            let claimed = (sets.map(|values| holds(values, n, m)), !mixed.is_empty());
            assert_eq!(claimed, ([conforms, forward, reversed, temporary], is_mixed), "{text} with n = {n}, m = {m}");
            assert!(mixed.iter().all(|(backwards, _)| is_right(backwards)), "{text} with n = {n}, m = {m}");
            let kinds = [!conforms, forward && !reversed, reversed && !forward, temporary, is_mixed];
            seen.iter_mut().zip(kinds).for_each(|(count, is_seen)| *count += usize::from(is_seen));
        }
    }
    assert!(seen.iter().all(|&count| count > 0), "{seen:?}");
}

#[track_caller]
fn check(assignments: &[&str], expected: Expect) {
    let mut out = String::new();
    for text in assignments {
        out += &format!("> {text}\n");
        if let Err(error) = judge(text).and_then(|verdict| report::write(&mut out, &verdict)) {
            out += &[error.to_string()].into_iter().chain(error.help().map(Into::into)).collect::<Vec<_>>().join("\n");
        }
        out.push('\n');
    }
    expected.assert_eq(&out);
}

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
            "where (b(1:n) > 0) a(1:n) = 1",
            "a(1:3) = [1, 2, 3]",
            "a(1:n:0) = 1",
            "a(1:n:k) = 1",
            "a(1:n*m) = 1",
            "a(1:n/0) = 1",
            "a(1:2**99999) = 1",
            "a(1.5:n) = 1",
            "a = b(1:n)",
            "a(1:n) = b(1:n,1:2)",
            "a(1:n) = a(1:n,1)",
            "a(1:n) = cshift(a(1:n), 1)",
            "a(1:n) = a(1:n) / sum(a(1:n))",
            "a(1:n) = b(v(1:n))",
            "integer v(n); a(v) = 0",
            "real x(10,*); x(1,:) = 0",
            "real, pointer :: p(:); a(1:n) = p(1:n)",
            "a(1:n) = 0; b(1:n) = 0",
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
            the component after `a(1:n) = p` cannot be analysed
            give it a plain name
            > where (b(1:n) > 0) a(1:n) = 1
            `where` cannot be analysed
            give the assignment after it alone
            > a(1:3) = [1, 2, 3]
            the array constructor after `a(1:3) =` cannot be analysed
            give it a name, as in `b(1:3)`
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
            > a(1:n) = cshift(a(1:n), 1)
            cannot tell which elements of `a(1:n)` are read for each element of `cshift(a(1:n), 1)`
            only operators and elemental intrinsics, such as `abs` and `max`, can take a section
            > a(1:n) = a(1:n) / sum(a(1:n))
            cannot tell which elements of `a(1:n)` are read for each element of `sum(a(1:n))`
            only operators and elemental intrinsics, such as `abs` and `max`, can take a section
            > a(1:n) = b(v(1:n))
            cannot tell which elements of `v(1:n)` are read for each element of `b(v(1:n))`
            only operators and elemental intrinsics, such as `abs` and `max`, can take a section
            > integer v(n); a(v) = 0
            `v` is an array, and a vector subscript cannot be analysed
            > real x(10,*); x(1,:) = 0
            `x` has an assumed size, so its last dimension has no upper bound
            state one in the section
            > real, pointer :: p(:); a(1:n) = p(1:n)
            a pointer may share storage with an array of another name
            > a(1:n) = 0; b(1:n) = 0
            `a(1:n) = 0` is no declaration
            only declarations, such as `real a(0:n);`, may come before the one assignment
        "#]],
    );
    assert!(judge(&format!("a(1:n) = {}1", "-(".repeat(100_000))).is_err());
}

#[test]
fn a_variable_named_like_a_keyword_of_the_notation_gets_a_prime() {
    let printed = crate::Calculator::new().run(r#"conforms (section "a(min:MAX) = b(1:2)")"#).unwrap();
    assert_eq!(printed, "[min', MAX'] -> {  : MAX' = 1 + min' }\n");
}
