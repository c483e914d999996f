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
    check(Style::default(), script, expect![[""]]);
    let coloured = printed(Style { colour: true, ..Style::default() }, script);
    assert!(["\x1b[94m●", "\x1b[31m■", "\x1b[32m▲"].iter().all(|mark| coloured.contains(mark)), "{coloured:?}");
}

#[test]
fn arrows_that_cross_return_or_leave_the_set() {
    let script = "plot { [i, j] -> [j, i] : 0 <= i, j < 3 }; plot ({ [0:3] }, { [i] -> [i + 1] : 0 <= i < 4 })";
    check(Style::default(), script, expect![[""]]);
}

#[test]
fn far_points_get_larger_steps() {
    check(width(60), "plot { [i, j] : exists k : 0 <= k < 3 and i = 2^70 + 1000k and j = -500k }", expect![[""]]);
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
        plot { [0:99] };
        plot [n] -> { : n = 1 };
        plot 5;
        plot { };";
    check(width(80), script, expect![[""]]);
}
