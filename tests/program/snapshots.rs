//! `zpoly test`.

use expect_test::expect;

use crate::{Folder, PROGRAM, project, run};

#[test]
fn the_example_scripts_match_their_snapshots_and_give_no_message() {
    let scripts = project().join("scripts");
    let bless = std::env::var_os("UPDATE_EXPECT").map(|_| "--bless");
    let arguments: Vec<_> =
        ["test", "--exact", "--deny-warnings", scripts.to_str().unwrap()].into_iter().chain(bless).collect();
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
fn another_spelling_passes_unless_the_text_is_demanded() {
    let folder = Folder::new();
    let tree = r#"{ domain: "{ A[0:1] }", child: { schedule: "[{ A[i] -> [(i)] }]" } }"#;
    folder.write("a.iscc", format!("(1, {{ [i] : 0 <= i <= 3 }}); {tree};"));
    let old_tree = "domain: \"{ A[0]; A[1] }\"\nchild:\n  schedule: \"[{ A[k] -> [(k)] }]\"\n";
    folder.write("a.snap", format!("(1, {{ [k] : -1 < k < 4 }})\n{old_tree}\n"));
    folder.run(&["test"], "").is(
        0,
        expect![[r#"
        ok ./a.iscc (2 results spelt differently)
        1 passed, 0 failed; 2 results spelt differently
    "#]],
    );
    folder.run(&["test", "--exact"], "").is(
        1,
        expect![[r#"
        FAILED ./a.iscc
        @@ line 1 @@
        - (1, { [k] : -1 < k < 4 })
        - domain: "{ A[0]; A[1] }"
        + (1, { [i] : 0 <= i <= 3 })
          (the same value as on line 1, spelt differently)
        + domain: "{ A[i0] : 0 <= i0 <= 1 }"
          (the same value as on line 2, spelt differently)
          child:
        -   schedule: "[{ A[k] -> [(k)] }]"
        +   schedule: "[{ A[i] -> [(i)] }]"
          (the same value as on line 4, spelt differently)
  
        0 passed, 1 failed; `--bless` accepts the new output
    "#]],
    );
    folder.run(&["test", "--bless"], "").prints("blessed ./a.iscc\n1 passed, 0 failed\n");
    folder.run(&["test", "--exact"], "").prints("ok ./a.iscc\n1 passed, 0 failed\n");
}

#[test]
fn a_difference_shows_only_the_values_that_changed() {
    let folder = Folder::new();
    folder.write("a.iscc", "1; { [i] : 0 <= i <= 3 }; { [i] : i >= 7 }; 2;");
    folder.write("a.snap", "1\n{ [k] : -1 < k < 4 }\n{ [i] : i > 7 }\n");
    folder.run(&["test"], "").is(
        1,
        expect![[r#"
        FAILED ./a.iscc
        @@ line 1 @@
          1
          { [k] : -1 < k < 4 }
        - { [i] : i > 7 }
        + { [i] : i >= 7 }
        + 2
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
