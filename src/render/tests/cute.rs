use expect_test::expect;

use crate::render::Format;
use crate::render::tests::{format, printed};

#[track_caller]
fn assert_offsets(layout: &str, offsets: impl Iterator<Item = i64>) {
    let pairs: Vec<_> = offsets.enumerate().map(|(index, offset)| format!("[{index}] -> [{offset}]")).collect();
    let script = format!("layout \"{layout}\" = {{ {} }}", pairs.join("; "));
    assert_eq!(printed(format(Format::Isl), &script), "True\n", "{layout}");
}

#[test]
fn offsets_are_digits_times_strides() {
    let mut random = fastrand::Rng::with_seed(41);
    for _ in 0..20 {
        let ([a, b, c], [x, y, z]) = ([0; 3].map(|_| random.i64(1..=4)), [0; 3].map(|_| random.i64(-3..20)));
        let offsets = (0..a * b * c).map(|index| index % a * x + index / a % b * y + index / (a * b) * z);
        assert_offsets(&format!("({a},(_{b}, {c})) : (_{x},({y},{z}))"), offsets);
    }
    assert_offsets("(2,3)", 0..6);
    assert_offsets("(4,):(2,)", (0..8).step_by(2));
}

#[test]
fn a_swizzle_is_an_exclusive_or_of_bits() {
    let rows = || (0..32).map(|index| index % 4 * 8 + index / 4);
    assert_offsets("Sw<2,1,2> o _0 o (4,8):(8,1)", rows().map(|offset| offset ^ (offset & 0b11000) >> 2));
    assert_offsets("Swizzle<1,0,-2> o 3 o 8:1", (3..11).map(|offset| offset ^ (offset & 1) << 2));
}

#[test]
fn mistakes_name_their_cause() {
    let layouts = ["", "(4,2:(1,4)", "(4,2):(1,(4,2))", "(4,0):(1,4)", "(4,n):(1,4)", "4:1:2", "Sw<3,0,2> o 8:1"];
    let script = layouts.map(|layout| format!("layout \"{layout}\";")).concat();
    expect![[r#"
        error: expected a number or `(` at the start
          help: a layout is a shape and a stride, as in "(4,(2,2)):(2,(1,8))"
        error: expected `,` or `)` after `(4,2`, but found `:`
          help: a layout is a shape and a stride, as in "(4,(2,2)):(2,(1,8))"
        error: the shape `(4,2)` and the stride `(1,(4,2))` are not nested alike
        error: a size in a shape has to be positive, and 0 is not
        error: expected a number or `(` after `(4,`, but found `n`
          help: a layout is a shape and a stride, as in "(4,(2,2)):(2,(1,8))"
        error: expected `:` or the end after `4:1`, but found `:`
          help: a layout is a shape and a stride, as in "(4,(2,2)):(2,(1,8))"
        error: `Sw<3,0,2>` is no swizzle
          help: `Sw<B, M, S>` needs 0 <= B <= |S|, 0 <= M and B + M + |S| <= 64
    "#]]
    .assert_eq(&printed(format(Format::Isl), &script));
}
