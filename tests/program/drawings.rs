//! `plot "file.svg" X`.

use crate::{Folder, project};

#[test]
fn the_picture_in_the_manual_is_what_its_script_draws() {
    let folder = Folder::new();
    folder.run(&[project().join("docs/tiling.iscc").to_str().unwrap()], "").prints("");
    expect_test::expect_file!["../../docs/tiling.svg"].assert_eq(&folder.read("tiling.svg"));
}

#[test]
fn a_drawing_is_svg_in_every_format() {
    let folder = Folder::new();
    folder.run(&["--format", "json"], "plot \"a.svg\" { [0:2, 0:1] };").prints("");
    let drawing = folder.read("a.svg");
    assert!(drawing.starts_with("<svg"));
    // The legend has one more.
    assert_eq!(drawing.matches("<circle").count(), 6 + 1);
}

#[test]
fn a_refused_drawing_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("a.svg", "old");
    for (arguments, set) in [(&["--no-io"][..], "{ [0:2] }"), (&[], "{ [i] : i > 0 }")] {
        assert_eq!(folder.run(arguments, format!("plot \"a.svg\" {set};")).status, Some(1));
        assert_eq!(folder.read("a.svg"), "old");
    }
}
