//! The layouts of CuTe and Triton and the subscripts of C, in and out.

use expect_test::{Expect, expect};
use fastrand::Rng;
use zpoly::{Calculator, Format};
use zpoly_sets::testing::for_each_seed;

use super::{assert_true, listed};

/// What each line gives in the readable style, or its error.
#[track_caller]
fn check(script: &str, expected: Expect) {
    let mut calculator = Calculator::new();
    let answer = |line: &str| match calculator.evaluate(line) {
        Ok(value) => value.unwrap().to_text(Format::Readable).unwrap() + "\n",
        Err(error) => format!("error: {}\n", error.to_string().split_once(": ").unwrap().1),
    };
    expected.assert_eq(&script.trim().lines().map(answer).collect::<String>());
}

fn text(modes: &[(i64, i64)]) -> String {
    let list = |of: fn(&(i64, i64)) -> i64| Vec::from_iter(modes.iter().map(|mode| of(mode).to_string())).join(",");
    let (shape, stride) = (list(|mode| mode.0), list(|mode| mode.1));
    if modes.len() == 1 { format!("{shape}:{stride}") } else { format!("({shape}):({stride})") }
}

fn offsets(modes: &[(i64, i64)]) -> Vec<i64> {
    modes.iter().fold(vec![0], |lower, &(size, stride)| {
        (0..size).flat_map(|digit| lower.iter().map(move |offset| offset + digit * stride)).collect()
    })
}

/// A layout that is one-to-one, with gaps between its strides.
fn one_to_one(rng: &mut Rng) -> Vec<(i64, i64)> {
    let (mut modes, mut reach) = (Vec::new(), 1);
    for _ in 0..rng.usize(1..=3) {
        modes.push((rng.i64(2..=5), reach * [1, 1, 2, 3][rng.usize(..4)]));
        reach = modes[modes.len() - 1].0 * modes[modes.len() - 1].1;
    }
    rng.shuffle(&mut modes);
    modes
}

#[test]
fn the_text_of_a_layout_is_coalesced_and_reads_back() {
    for_each_seed(20, |rng| {
        let mut modes: Vec<_> = (0..rng.usize(1..=4)).map(|_| (rng.i64(2..=4), rng.i64(-2..9))).collect();
        let (table, written) = (offsets(&modes), text(&modes));
        modes.dedup_by(|next, mode| {
            let goes_on = mode.0 * mode.1 == next.1;
            mode.0 *= if goes_on { next.0 } else { 1 };
            goes_on
        });
        let pairs = listed(table.iter().enumerate().map(|(index, offset)| format!("[{index}] -> [{offset}]")));
        let mut calculator = Calculator::new();
        assert_true(&mut calculator, &format!("(cute (layout \"{written}\")) = \"{}\"", text(&modes)), "");
        let printed = calculator.run(&format!("function (layout \"{written}\")")).unwrap();
        assert_true(&mut calculator, &format!("(scan {printed}) = {pairs}"), &written);
    });
}

#[test]
fn a_swizzle_is_found_again() {
    for_each_seed(12, |rng| {
        let (bits, base) = (rng.i64(1..=3), rng.i64(0..=2));
        let shift = (bits + rng.i64(0..=1)) * [1, 1, -1][rng.usize(..3)];
        let (rows, columns) = ([8, 16, 24][rng.usize(..3)], [16, 32][rng.usize(..2)]);
        let modes = [[(rows, columns), (columns, 1)], [(columns, 1), (rows, 2 * columns)]][rng.usize(..2)];
        let setting = format!("L := layout \"Sw<{bits},{base},{shift}> o {}\";", text(&modes));
        assert_true(&mut Calculator::new(), &format!("{setting} (layout (cute L)) = L"), "");
    });
}

#[test]
fn a_complement_fills_the_gaps_and_a_right_inverse_undoes_a_prefix() {
    for_each_seed(12, |rng| {
        let modes = one_to_one(rng);
        let (table, span) = (offsets(&modes), modes.iter().map(|(size, stride)| size * stride).max().unwrap());
        let (total, prefix) = (span * rng.i64(1..=3), (0..).find(|offset| !table.contains(offset)).unwrap());
        let setting = format!("L := layout \"{}\"; C := complement(L, {total}); R := right_inverse L;", text(&modes));
        let mut calculator = Calculator::new();
        calculator.run(&setting).unwrap();
        let sums = "ran ((L cross C) . { [[a] -> [b]] -> [a + b] })";
        assert_true(&mut calculator, &format!("({sums}) = {{ [0:{}] }}", total - 1), &setting);
        assert_true(&mut calculator, &format!("(card (dom C)) = {}", total / table.len() as i64), &setting);
        assert_true(&mut calculator, &format!("(R . L) = (identity {{ [0:{}] }})", prefix - 1), &setting);
    });
}

#[test]
fn a_chain_of_reshapes_has_one_short_inverse() {
    for_each_seed(6, |rng| {
        let [a, b, c] = [(); 3].map(|()| rng.i64(2..=5));
        let (rows, columns) = (a * c, b * 7);
        let setting = format!(
            "M := {{ [i, j] -> [({w}i + j) // {columns}, ({w}i + j) mod {columns}] : 0 <= i < {h} and 0 <= j < {w} }} \
             . {{ [x, y] -> [({rows}y + x) // {v}, ({rows}y + x) mod {v}] }};",
            h = 7 * a,
            w = b * c,
            v = a * b,
        );
        let mut calculator = Calculator::new();
        let printed = calculator.run(&format!("{setting} function (M^-1)")).unwrap();
        assert!(!printed.contains(';') && printed.len() < 220, "{printed} after {setting}");
        assert_true(&mut calculator, &format!("(scan {printed}) = ((scan M)^-1)"), &setting);
    });
}

#[test]
fn cute_as_it_is_printed() {
    check(
        r#"
        layout "((_4,_8),(_2,_2)):((_32,_1),(_16,_8))"
        (layout "(4,3):(6,1)")^-1
        (layout "Sw<2,3,3> o (8,32,3):(32,1,256)")^-1
        modes "(4,(2,8)):(2,(1,8))"
        cute (modes "(4,(2,8)):(2,(1,8))")
        modes "Sw<3,4,3> o smem_ptr[16b](unset) o (_8,_64):(_64,_1)"
        cute (layout "Sw<3,4,3>_smem_ptr[32b](0x7f2c1e000400) o (_8,_32):(_32,_1):")
        cute (layout "Sw<2,4,3> o smem_ptr[4b](unset) o (_8,_128):(_128,_1)")
        cute (layout "SW_3_3_3 o 0 o (8, 64):(64, 1)")
        cute (layout "S<2,0,-2> o 0 o 16:1")
        cute (layout "gmem_ptr[16b](0x7f2c1e000002) o (_4,_1,8):(_1,_0,4)")
        layout "ArithTuple(_0,16) o (_4,_8,_2):(_1@1,_3@0,_0)"
        cute (layout "(4,2,8):(1@1,0,3@0)")
        cute (layout "1:7")
        cute (right_inverse (layout "(2,3,4):(0,1,2)"))
        cute complement(layout "4:2", 20)
        "#,
        expect![[r#"
            { [i] -> [32 * (i mod 4) + 16 * (floor(i/32) mod 2) + 8 * floor(i/64) + (floor(i/4) mod 8)] : 0 <= i <= 127 }
            { [i0] -> [i = 4 * (i0 mod 6) + floor(i0/6)] : 0 <= i0 <= 20 and i0 mod 6 <= 2 }
            { [i0] -> [i = 256 * floor(i0/256) + 8 * xor(i0, 8 * floor(i0/64), 5) + (floor(i0/32) mod 8)] : 0 <= i0 <= 767 }
            { [i, j] -> [2i + 8 * floor(j/2) + (j mod 2)] : 0 <= i <= 3 and 0 <= j <= 15 }
            "(4,(2,8)):(2,(1,8))"
            { [i, j] -> [64i + xor(j, 8i, 6)] : 0 <= i <= 7 and 0 <= j <= 63 }
            "Sw<3,2,3> o 0 o (8,32):(32,1)"
            "Sw<2,5,3> o 0 o (8,128):(128,1)"
            "Sw<3,3,3> o 0 o (8,64):(64,1)"
            "Sw<2,0,-2> o 0 o 16:1"
            "32:1"
            { [i] -> [3 * (floor(i/4) mod 8), (i mod 4) + 16] : 0 <= i <= 63 }
            "(4,2,8):(1@1,0@1,3@0)"
            "1:0"
            "(2,4):(2,6)"
            "(2,3):(1,8)"
        "#]],
    );
}

#[test]
fn what_is_no_layout_of_cute() {
    check(
        r#"
        cute { [i] -> [floor(i/2) + (i mod 3)] : 0 <= i < 12 }
        cute { [i] -> [i] : 0 <= i < 997; [997] -> [0]; [i] -> [i] : 997 < i < 1024 }
        cute { [i] -> [i + 1] : 0 <= i < 4 }
        cute { [i] -> [i] : 0 <= i < 8 and i != 5 }
        cute { [i] -> [i] : -1 <= i < 8 }
        cute { [i] -> [i] : i >= 0 }
        cute { [0:3] -> [0:1] }
        cute { [i] -> [i, i] : 0 <= i < 4 }
        cute [n] -> { [i] -> [i] : 0 <= i < n }
        complement(layout "(2,2):(1,3)", 24)
        complement(layout "4:1", 0)
        right_inverse (layout "Sw<1,0,1> o 4:1")
        layout "(4,?):(1,4)"
        layout "(4,8):(1@0,2)"
        layout "(4,8):(1@0@1,2@0)"
        layout "Sw<3,0,3> o smem_ptr[16b](unset) o 64:1"
        layout "Sw<3,4,3> o smem_ptr[16b](0x80) o 512:1"
        "#,
        expect![[r#"
            error: the map is no layout: it takes 3 to 1, but (2,2,3):(1,3,3), the only one that could fit, gives 4
            error: the map is no layout: it takes 997 to 0, but 1024:1, the only one that could fit, gives 997
            error: the map is no layout: it is 4:1 plus the offset 1, and a layout starts at 0
            error: the map is no layout: 5 has no image
            error: the map is no layout: its input -1 does not lie between 0 and its last input, 7
            error: the map is no layout: its domain has no end
            error: the map is no layout: 0 has several images
            error: the map is no layout: one digit of its index moves several outputs
            error: the map is no layout: it has the parameter `n`
            error: the layout has no complement: its stride 3 is no positive multiple of 2, which its smaller strides span
            error: a complement covers a positive number of offsets, and not 0
            error: a right inverse needs a layout with one output and no swizzle, and this is Sw<1,0,1> o 0 o 4:1
            error: expected a number or `(` after `(4,`, but found `?`
            error: the stride `2` names no output, and others do
            error: the stride `1@0@1` leads into a nested output; number the outputs in a row, as in `1@2`
            error: `Sw<3,0,3>` would split elements of 16 bits
            error: the address 0x80 is not aligned to the pattern of `Sw<3,4,3>`
        "#]],
    );
}

#[test]
fn triton_as_it_is_printed() {
    let blocked = "sizePerThread = [1, 2], threadsPerWarp = [2, 2], warpsPerCTA = [2, 1], order = [1, 0]";
    let script = format!(
        r##"
        mlir "#ttg.blocked<{{{blocked}}}>"
        triton mlir "#triton_gpu.blocked<{{{blocked}, CTAsPerCGA = [2, 2], CTASplitNum = [1, 2], CTAOrder = [1, 0]}}>"
        triton mlir "tensor<8x4xf16, #ttg.blocked<{{{blocked}, CGALayout = [[1, 0]]}}>>"
        mlir "#shared = #ttg.shared_linear<{{offset = [[0, 1], [0, 2], [1, 1], [2, 2]], block = []}}, alignment = 16>"
        mlir "#ttg.slice<{{dim = 1, parent = #ttg.blocked<{{{blocked}}}>}}>"
        mlir "#ttg.linear<{{register = [[0, 1], [8]], lane = []}}>"
        mlir "#ttg.linear<{{register = [[0, -1]]}}>"
        mlir "#ttg.linear<{{register = [], lane = []}}>"
        mlir "#ttg.blocked<{{sizePerThread = [3], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}}>"
        mlir "#ttg.blocked<{{sizePerThread = [1], threadsPerWarp = [32], order = [0]}}>"
        triton {{ [i] -> [3i] : 0 <= i < 16 }}
        triton {{ [i] -> [i + 4] : 0 <= i < 4 }}
        triton {{ [i] -> [i] : 0 <= i < 12 }}
        "##
    );
    check(
        &script,
        expect![[r##"
            { [register, lane, warp, block = 0] -> [dim0 = 2warp + floor(lane/2), dim1 = register + 2 * (lane mod 2)] : 0 <= register <= 1 and 0 <= lane <= 3 and 0 <= warp <= 1 }
            "#ttg.linear<{register = [[0, 1]], lane = [[0, 2], [1, 0]], warp = [[2, 0]], block = [[0, 4], [0, 0]]}>"
            "#ttg.linear<{register = [[0, 1]], lane = [[0, 2], [1, 0]], warp = [[2, 0]], block = [[4, 0]]}>"
            { [offset, block = 0] -> [dim0 = floor(offset/4), dim1 = xor(offset, floor(offset/4), 2)] : 0 <= offset <= 15 }
            error: `#ttg.slice` is not supported
            error: the `#ttg.linear` has bases of 2 and of 1 numbers
            error: expected a number from 0 up after `#ttg.linear<{register = [[0,`, but found `-`
            error: the `#ttg.linear` has no bases, so its number of dimensions is unknown
            error: the `#ttg.blocked` has 3 in `sizePerThread`, which is no power of two
            error: the `#ttg.blocked` lacks `warpsPerCTA`
            error: the map is no linear layout: it takes 1 to 3 and 2 to 6, but their exclusive or 3 to 9 and not to 5
            error: the map is no linear layout: it takes 0 to 4 and not to 0
            error: the map is no linear layout: its input `i` has 12 values, which is no power of two up to 2^63
        "##]],
    );
}

#[test]
fn subscripts_as_they_are_pasted() {
    let expressions = [
        "(threadIdx.x - 1) % 32",
        "(i - 4) / 2",
        "static_cast<int>(threadIdx.x) * N + uint32_t(i) % 4u",
        "const int lane = threadIdx.x % warpSize; int offset = (lane ^ i) << 2;",
        "(i & 1 ? 9 : 0) ^ ((i & 2) == 0 ? 0 : 18) ^ threadIdx.x",
        "i << 5 | threadIdx.x /* no overlap */",
        "i // 4",
        "tile[i]",
        "i * threadIdx.x",
        "1 << i",
        "i * STRIDE",
        "threadIdx.y",
        "(i + 1",
        "i +",
        "i / 0",
    ];
    let set = "[N] -> { [i, threadIdx_x] : N = 8 and 0 <= i < 8 and 0 <= threadIdx_x < 32 }";
    let script = expressions.map(|it| format!("index({set}, \"{it}\") % {set}\n")).concat();
    check(
        &(script + "index([n] -> { [i] : 0 <= i < n }, \"i << 3 ^ (i & 7)\")\nindex({ [a, b] }, \"a ^ b\")"),
        expect![[r#"
            [N] -> { [i, threadIdx_x = 0] -> [31]; [i, threadIdx_x] -> [threadIdx_x - 1] : threadIdx_x >= 1 }
            [N] -> { [i, threadIdx_x] -> [floor(i/2) - 2] : i >= 4; [i, threadIdx_x] -> [floor((i - 3)/2)] : i <= 3 }
            [N] -> { [i, threadIdx_x] -> [8threadIdx_x + (i mod 4)] }
            [N] -> { [i, threadIdx_x] -> [32 * floor(threadIdx_x/8) + 4 * xor(i, threadIdx_x, 3)] }
            [N] -> { [i, threadIdx_x] -> [xor(xor(i mod 4, threadIdx_x, 5), 8i, 5)] }
            [N] -> { [i, threadIdx_x] -> [32i + threadIdx_x] }
            error: `//` starts a comment in C, and divides in Python
            error: `tile[i]` is read from memory
            error: `i * threadIdx_x` multiplies two variables
            error: `1 << i` shifts by a variable
            error: `STRIDE` is no variable of the set, which has `N`, `i`, `threadIdx_x`
            error: `threadIdx_y` is no variable of the set, which has `N`, `i`, `threadIdx_x`
            error: this `(` is never closed
            error: `i +` is no expression of C
            error: `i / 0` divides by zero
            [n] -> { [i] -> [64 * floor(i/8) + 9 * (i mod 8)] : 0 <= i < n }
            error: `&`, `|` and `^` need an operand with bounds
        "#]],
    );
}

#[test]
fn a_remainder_is_not_written_as_a_swizzle() {
    for value in ["(i + 1) mod 4", "(-3i - 1) mod 4", "(3i + 2) mod 8 + 1", "floor((i + 1)/2) mod 2"] {
        for (map, format) in [("", Format::Readable), ("function", Format::Readable), ("function", Format::C)] {
            let statement = format!("{map} {{ [i] -> [{value}] : 0 <= i <= 7 }}");
            let text = Calculator::new().evaluate(&statement).unwrap().unwrap().to_text(format).unwrap();
            assert!(!text.contains("xor") && !text.contains('^'), "{statement}: {text}");
        }
    }
}
