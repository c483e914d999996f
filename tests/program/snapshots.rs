//! `zpoly test`.

use expect_test::expect;

use crate::{Folder, PROGRAM, project, run};

#[test]
fn the_example_scripts_match_their_snapshots_and_give_no_message() {
    let scripts = project().join("scripts");
    let bless = std::env::var_os("UPDATE_EXPECT").map(|_| "--bless");
    let arguments: Vec<_> = ["test", "--deny-warnings", scripts.to_str().unwrap()].into_iter().chain(bless).collect();
    let run = run(&arguments, "");
    assert!(run.status == Some(0) && !run.text.contains("its snapshot holds"), "{}", run.text);
}

#[test]
fn blessing_records_results_and_messages() {
    let folder = Folder::new();
    folder.write("suite/inner/a.iscc", "1 + 1;\nnothing;\n");
    folder.write("suite/notes.txt", "not a script");
    folder.run(&["test", "suite"], "").is(
        1,
        expect![[r#"
        FAILED suite/inner/a.iscc: cannot read `suite/inner/a.snap`: no such file or folder
        0 passed, 1 failed; `--bless` accepts the new output
    "#]],
    );
    folder.run(&["test", "--bless", "suite"], "").is(
        0,
        expect![[r#"
        blessed suite/inner/a.iscc (its snapshot holds an error)
        1 passed, 0 failed
    "#]],
    );
    expect![[r#"
        2
        error: unknown variable `nothing`
         --> a.iscc:2:1
          |
        2 | nothing;
          | ^^^^^^^
    "#]]
    .assert_eq(&folder.read("suite/inner/a.snap"));
    folder.write("suite/inner/a.snap", folder.read("suite/inner/a.snap").replace('\n', "\r\n"));
    folder.run(&["test", "suite/inner/a.iscc"], "").is(
        0,
        expect![[r#"
        ok suite/inner/a.iscc (its snapshot holds an error)
        1 passed, 0 failed
    "#]],
    );
}

#[test]
fn a_difference_says_when_only_the_spelling_changed() {
    let folder = Folder::new();
    folder.write("a.iscc", "1; { [i] : 0 <= i <= 3 }; { [i] : i >= 7 };");
    folder.write("a.snap", "1\n{ [k] : -1 < k < 4 }\n{ [i] : i > 7 }\n");
    folder.run(&["test"], "").is(
        1,
        expect![[r#"
        FAILED ./a.iscc
        @@ line 1 @@
          1
        - { [k] : -1 < k < 4 }
        - { [i] : i > 7 }
        + { [i] : 0 <= i <= 3 }
          (the same set as on line 2, spelt differently)
        + { [i] : i >= 7 }
        0 passed, 1 failed; `--bless` accepts the new output
    "#]],
    );
}

#[test]
fn testing_nothing_is_a_failure() {
    run(&["test", ".", "missing"], "").is(
        1,
        expect![[r#"
        error: `.` holds no `.iscc` file
        error: cannot read `missing`: no such file or folder
        0 passed, 0 failed
    "#]],
    );
}

#[cfg(unix)]
#[test]
fn a_script_that_cannot_be_read_fails_alone_and_is_never_blessed() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("nowhere", folder.path("a.iscc")).unwrap();
    folder.write("b.iscc", "1;");
    folder.run(&["test", "--bless"], "").is(
        1,
        expect![[r#"
        FAILED ./a.iscc: cannot read `./a.iscc`: no such file or folder
        blessed ./b.iscc
        1 passed, 1 failed
    "#]],
    );
    assert!(!folder.path("a.snap").exists());
}

#[test]
fn snapshots_are_whole_even_if_nobody_reads_the_report() {
    let folder = Folder::new();
    for name in ["a", "b", "c"] {
        folder.write(&format!("{name}.iscc"), "1; 2;");
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(folder.command(PROGRAM, &["test", "--bless"]).stdout(writer).status().unwrap().success());
    assert_eq!(folder.read("c.snap"), "1\n2\n");
}
