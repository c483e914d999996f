use expect_test::expect;

use super::{Style, check, printed, random_set, width};

#[test]
fn the_marks_are_the_points() {
    let mut random = fastrand::Rng::with_seed(10);
    for _ in 0..20 {
        let (condition, points) = random_set(&mut random);
        let text = printed(Style::default(), &format!("plot {{ [i, j] : {condition} }}"));
        let mut marked = Vec::new();
        for (label, row) in text.lines().filter_map(|line| line.split_once('┤')) {
            let marks = (points[0][0]..).zip(row.split_whitespace()).filter(|&(_, mark)| mark == "●");
            marked.extend(marks.map(|(i, _)| [i, label.trim().parse().unwrap()]));
        }
        marked.sort();
        assert_eq!(marked, points, "{text}");
    }
}

#[test]
fn spaces_have_their_own_marks_and_colours() {
    let script = "plot { A[0:1, 0]; B[1:2, 0]; C[2] }";
    check(
        Style::default(),
        script,
        expect![[r#"
              i1
            0 ┤ ●  ◉  ■
        C[i0] ┤ ·  ·  ▲
              └─┬──┬──┬─ i0
                0  1  2
        ● A[i0, i1]: 2 points
        ■ B[i0, i1]: 2 points
        ▲ C[i0]: 1 point
        ◉ in more than one
    "#]],
    );
    let coloured = printed(Style { colour: true, ..Style::default() }, script);
    assert!(["\x1b[94m●", "\x1b[31m■", "\x1b[32m▲"].iter().all(|mark| coloured.contains(mark)), "{coloured:?}");
}

#[test]
fn arrows_that_cross_return_or_leave_the_set() {
    let script = "plot { [i, j] -> [j, i] : 0 <= i, j < 3 }; plot ({ [0:3] }, { [i] -> [i + 1] : 0 <= i < 4 })";
    check(
        Style::default(),
        script,
        expect![[r#"
          j
        2 ┤ ●   ●   ●↺
          │   ⇘   ⤡
        1 ┤ ●   ●↺  ●
          │   ⤡   ⇖
        0 ┤ ●↺  ●   ●
          └─┬───┬───┬─ i
            0   1   2
        ● [i, j]: 9 points
        → [i, j] -> [o0, o1]: 9 arrows
          [0, 2] ⇒ [2, 0]
          [2, 0] ⇒ [0, 2]
        [i0] ┤ ● → ● → ● → ● → ■
             └─┬───┬───┬───┬───┬─ i0
               0   1   2   3   4
        ● [i0]: 4 points
        ■ other [i0]: 1 point
        → [i] -> [o0]: 4 arrows
          by [1]
    "#]],
    );
}

#[test]
fn a_wide_plot_goes_on_below() {
    check(
        width(40),
        "plot { [i, j] : 0 <= i < 25 and j = i mod 2 }",
        expect![[r#"
          j
        1 ┤ · ● · ● · ● · ● · ● · ● · ● · ● ·
        0 ┤ ● · ● · ● · ● · ● · ● · ● · ● · ●
          └─┬───┬───┬───┬───┬───┬───┬───┬───┬─ i
            0   2   4   6   8   10  12  14  16
          j
        1 ┤ ● · ● · ● · ● ·
        0 ┤ · ● · ● · ● · ●
          └───┬───┬───┬───┬─ i
              18  20  22  24
        ● [i, j]: 25 points
    "#]],
    );
}

#[test]
fn far_points_get_larger_steps() {
    check(
        width(60),
        "plot { [i, j] : exists k : 0 <= k < 3 and i = 2^70 + 1000k and j = -500k }",
        expect![[r#"
              j
            0 ┤ ●  ·  ·
         -500 ┤ ·  ●  ·
        -1000 ┤ ·  ·  ●
              └─┬─────── i
                1180591620717411303424
        ● [i, j]: 3 points
    "#]],
    );
}

#[test]
fn what_cannot_be_drawn_comes_with_a_fix() {
    let script = "
        plot [n, m] -> { [i] : m <= i < n };
        plot [n] -> { A[0] : n = 1; B[0] : n = 2 };
        plot { S[i, j, k] : 0 <= i, j, k < 2 };
        plot { S[i, j, k] -> S[i, j, k + 1] };
        plot { S[]; T[0] };
        plot { [i] : i > 0 };
        plot { [i, j] : 0 <= i, j < 1000000 };
        plot { [0:999] };
        plot [n] -> { : n = 1 };
        plot 5;
        plot { };";
    check(
        width(80),
        script,
        expect![[r#"
            error: the parameters `n`, `m` have no single values, so there is no one picture
              help: fix them, as in `plot (X * [n, m] -> { : n = 8 and m = 0 })`
            error: the parameter `n` has no single value, so there is no one picture
              help: fix it, as in `plot (X * [n] -> { : n = 2 })`
            error: `S[i, j, k]` has 3 dimensions, and a plot shows one or two
              help: draw a view of it with `plot "file.svg" X`, or project it, as in `plot ({ S[i, j, k] -> [i, j] }(X))`
            error: `S[i, j, k]` has 3 dimensions, and a plot shows one or two
              help: draw a view of it with `plot "file.svg" X`, or project both ends, as in `P := { S[i, j, k] -> [i, j] }; plot (P^-1 . X . P)`
            error: `S[]` has 0 dimensions, and a plot shows one or two
              help: leave it out, as in `plot (X - { S[] })`
            error: `[i]` has infinitely many points
              help: cut out a window, as in `plot (X * { [i] : 0 <= i < 16 })`
            error: there are more than 40000 points and arrows, too many to draw
              help: cut out a window, as in `plot (X * { [i, j] : 0 <= i, j < 16 })`
            error: the plot needs 1000 columns, and a plot in text has room for 200
              help: cut out a window, as in `plot (X * { [i0] : 0 <= i0 < 16 })`
            error: cannot plot a set of parameter values
              help: make the parameters coordinates, as in `plot { [n] : 0 <= n < 8 }`
            error: cannot plot an integer
              help: `plot` takes a set, a map, a list of them such as `(domain, dependences)`, a polynomial or a sweep
            There are no points to plot.
        "#]],
    );
}

#[test]
fn a_wide_grid_goes_on_below_and_has_a_colour_for_each_bank() {
    let script = "plot ({ [0:1, 0:9] }, { [r, c] -> [(r + c) mod 4] })";
    check(
        width(24),
        script,
        expect![[r#"
        r \ c │ 0 1 2 3 4 5
        ──────┼────────────
            0 │ 0 1 2 3 0 1
            1 │ 1 2 3 0 1 2
        r \ c │ 6 7 8 9
        ──────┼────────
            0 │ 2 3 0 1
            1 │ 3 0 1 2
        [r, c] -> [o0]: 20 points, 4 values from 0 to 3
    "#]],
    );
    let coloured = printed(Style { colour: true, ..Style::default() }, script);
    let cells: std::collections::BTreeSet<_> =
        coloured.split("48;5;").skip(1).filter_map(|it| it.split('\x1b').next()).collect();
    let colours: std::collections::BTreeSet<_> = cells.iter().map(|cell| cell.split('m').next()).collect();
    assert_eq!((cells.len(), colours.len()), (4, 4), "{coloured:?}");
}

#[test]
fn sweeps() {
    let script = r#"
        plot (3, -1, 2);
        plot (("n", "tiled", "plain"), (1, 1, 1), (2, 3, 4));
        plot (("rows", "columns", "cost"), (8, 8, 1), (8, 32, 2), (16, 8, card { [0:9] }));
        plot ((1, 2), (3, 4, 5));
        plot ((1, 2), (3, card [n] -> { [0:n] }));"#;
    check(
        width(40),
        script,
        expect![[r#"
        item  value
           0      3        │██████████████████▊
           1     -1 ███████│
           2      2        │████████████▌
        n  tiled
        1      1 │███████
        2      3 │█████████████████████

        n  plain
        1      1 │███████
        2      4 │████████████████████████████
        rows \ columns │  8 32
        ───────────────┼──────
                     8 │  1  2
                    16 │ 10  ·
        cost: 3 points, 3 values from 1 to 10
        error: the rows of a sweep are equally long, but item 1 has length 3, not 2
        error: item 1 of the sweep has a polynomial, and a chart needs a number
          help: fix its parameters, or show the sweep with `table`
    "#]],
    );
}
