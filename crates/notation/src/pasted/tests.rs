use expect_test::expect;

use super::{starts_listing, unnumbered};

const FILES: [&str; 7] = [
    "# a remark\nA := { [i] :\n2i >= 0 };\n\n17 * 3;\ncard A;\n",
    "{\n   \"context\" : \"{ : }\",\n   \"statements\" : []\n}\n",
    "; RUN: opt < %s\n; CHECK: Stmt_S\n; CHECK-NEXT: Domain :=\n; CHECK-NEXT: { Stmt_S[] };\n",
    "#define TWO \\\n  2\nvoid f(int *a) {\n\ta[0] = TWO;\n}\n",
    "    Stmt_S\n      Domain :=\n        { Stmt_S[] };\n",
    "domain: \"{ S[0:3] }\"\nchild:\n  schedule: \"[{ S[i] -> [(i)] }]\"\n",
    "// a module\n#map = affine_map<(d0) -> (d0)>\nmodule {\n}\n",
];

#[test]
fn each_kind_of_listing_gives_the_file_back() {
    let gutters: [fn(usize) -> String; 9] = [
        |number| format!("{number:6}\t"),
        |number| format!("{number} "),
        |number| format!("{number}"),
        |number| format!("{number:05} "),
        |number| format!("{number}:"),
        |number| format!("{number:>4} | "),
        |number| format!("{number}. "),
        |number| format!("{number:>4}→"),
        |number| format!("L{number}: "),
    ];
    let titles = ["", "Listing 2: polly/test/a.ll (lines 1-9)\n\n", "2031-01-05 a.c\n────┬────\n", "==> a <==\n"];
    for (file, gutter, title) in FILES.iter().flat_map(|a| gutters.iter().flat_map(move |b| titles.map(|c| (a, b, c))))
    {
        for (first, step) in [(1, 1), (8, 1), (97, 1), (5, 3), (110, 10)] {
            let lines = file.lines().zip((first..).step_by(step)).map(|(line, number)| gutter(number) + line + "\n");
            let listing = title.to_owned() + &lines.collect::<String>();
            let found = unnumbered(&listing).unwrap().unwrap_or_else(|| panic!("{listing}"));
            assert!(starts_listing(&listing), "{listing}");
            // Where all lines are indented and no space follows the numbers, the first space is taken for one.
            let unindented: String = file.lines().map(|line| line.get(1..).unwrap_or("").to_owned() + "\n").collect();
            assert!(found.original == *file || file.starts_with(' ') && found.original == unindented, "{listing}");
            assert_eq!(found.text.lines().count(), listing.lines().count(), "{listing}");
        }
    }
}

#[test]
fn a_clean_file_whose_lines_start_with_rising_numbers_is_left_alone() {
    let files = [
        "1 + 2;\n2 * 3;\n3 - x;\n4^2;\n5 mod 2;\n6;\n7..9;\n",
        "1; a := 2;\n2; a:=3;\n3; # CHECK: a\n",
        "1 # domains\n2 3\n1 1 0\n1 -1 5\n",
        "# a matrix\n2\n\n3 4\n0 1 -1 0\n1 1 0 0\n1 -1 0 9\n",
        "1 2\n1 5;\n",
        "0 2;\n1 3 1 1 0;\n2 * 3;\n",
        "card { [i] :\n2i >= 0 and\n3i < 10 and\n4i < 99 };\n",
        "card <[i] :\n2i >= 0 and\n3i < 10 and\n4i < 99>;\n",
        "1 + number card { [\n2:5,\n3:7,\n4:9] };\n",
        "for k in\n1..3 do\n2 end;\n3;\n",
        "/* Steps:\n1. read\n2. add\n3. write */\n",
        "1,\n2,\n3,\n",
        "length (0,\n1,\n2,\n3) + 1;\n",
        "1 + length (\n2,\n3) + 1;\n",
        "L1 := 1;\nL2:= 2;\nL3 := 3;\n",
        "1 warning generated.\nPrinting analysis\nFunction: f\n",
        "5\n6\n7\n",
    ];
    for file in files.iter().chain(&FILES) {
        assert!(unnumbered(file).unwrap().is_none(), "{file}");
    }
    for mistake in ["0:9;", "2 x;", "1 { [i] };", "2 A;\n3 B;"] {
        assert!(!starts_listing(mistake), "{mistake}");
    }
}

#[test]
fn a_damaged_listing_is_refused() {
    let listings = ["1 a;\n2 b;\n...\n9 c;\n", "1 a;\n2 b;\n3 c;\n1 d;\n", "1a;\n3b;\n45 * 2;\n"];
    let causes: String = listings.iter().map(|it| format!("{}\n", unnumbered(it).err().unwrap())).collect();
    expect![[r#"
        it is a listing with line numbers, but line 3 has no number
        it is a listing with line numbers, but line 3 has a number that is out of order
        it is a listing with line numbers, but line 3 does not show where its number ends; put a space after the numbers
    "#]]
    .assert_eq(&causes);
}
