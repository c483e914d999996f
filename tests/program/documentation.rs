//! Runs every `zpoly` block of the README and the manual.
//!
//! A block is a transcript: input lines start with `> `, their continuations with `. `, and the
//! other lines are the results and messages. The blocks of a page share their variables, and run
//! in a folder that holds a copy of `scripts/`. `UPDATE_EXPECT=1` rewrites the output in the pages.

use std::fs;
use std::path::Path;

use crate::{Folder, project};

/// Printed after each input, to tell their outputs apart.
const SEPARATOR: &str = "\"end of an input\"";

/// A page without the output of its transcripts.
enum Part<'a> {
    Prose(&'a str),
    Input(Vec<&'a str>),
}

fn parts(page: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let (mut in_block, mut in_input) = (false, false);
    for line in page.lines() {
        in_block &= line != "```";
        in_input = in_block && (line.starts_with("> ") || in_input && line.starts_with(". "));
        match parts.last_mut() {
            _ if !in_block => parts.push(Part::Prose(line)),
            Some(Part::Input(lines)) if in_input && line.starts_with(". ") => lines.push(line),
            _ if in_input => parts.push(Part::Input(vec![line])),
            _ => {}
        }
        in_block |= line == "```zpoly";
    }
    parts
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// The page with what its inputs really print.
fn with_real_output(page: &str) -> String {
    let parts = parts(page);
    let mut arguments = Vec::new();
    for part in &parts {
        if let Part::Input(lines) = part {
            let input = lines.iter().map(|line| &line[2..]).collect::<Vec<_>>().join("\n");
            arguments.extend(["-e".into(), input, "-e".into(), SEPARATOR.into()]);
        }
    }
    let folder = Folder::new();
    copy_folder(&project().join("scripts"), &folder.path("scripts"));
    let run = folder.run(&arguments.iter().map(String::as_str).collect::<Vec<_>>(), "");
    let mut outputs = run.text.lines();
    let mut lines = Vec::new();
    for part in parts {
        match part {
            Part::Prose(line) => lines.push(line),
            Part::Input(input) => {
                lines.extend(input.into_iter().chain(outputs.by_ref().take_while(|&line| line != SEPARATOR)))
            }
        }
    }
    lines.join("\n") + "\n"
}

#[test]
fn every_transcript_is_what_the_program_prints() {
    let manual = fs::read_dir(project().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = manual.chain([project().join("README.md")]).filter(|path| path.extension() == Some("md".as_ref()));
    let mut checked = 0;
    // The operator table's own test writes the reference page, and runs its examples.
    for path in pages.filter(|path| !path.ends_with("operators.md")) {
        let page = fs::read_to_string(&path).unwrap();
        if page.contains("```zpoly") {
            expect_test::expect_file![path].assert_eq(&with_real_output(&page));
            checked += 1;
        }
    }
    assert!(checked > 0);
}
