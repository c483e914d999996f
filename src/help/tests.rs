use expect_test::expect;

use super::guide::{NOTATION, TOUR};
use super::manual::PAGES;
use super::markdown::{plain, sections};
use super::{TRANSLATIONS, topics};
use crate::Calculator;

fn help(topic: &str) -> String {
    Calculator::new().help(topic).unwrap()
}

#[test]
fn the_examples_run() {
    let mut calculator = Calculator::new();
    // Only a session has the numbered results of the tour's last line.
    let guide = TOUR[..TOUR.len() - 1].iter().chain(&NOTATION).map(|(example, _)| *example);
    for example in guide.chain(TRANSLATIONS.iter().map(|translation| translation.example)) {
        calculator.run(example).unwrap_or_else(|error| panic!("{example}: {error}"));
    }
}

#[test]
fn every_topic_that_completes_has_a_page() {
    let lost: Vec<_> = topics().into_iter().filter(|topic| Calculator::new().help(topic).is_err()).collect();
    assert_eq!(lost, [""; 0]);
}

#[test]
fn a_name_from_isl_is_translated_however_it_is_written() {
    expect![[r#"
        zpoly writes `invert` as `M^-1`.
        For example:
        > { [i] -> [i + 1] }^-1
        { [i0] -> [i = -1 + i0] }"#]]
    .assert_eq(&help("invert"));
    for spelling in
        ["isl_map_reverse", "isl_union_map_reverse", "islpy.Map.reverse", "Map.reverse()", "isl::map::reverse"]
    {
        assert_eq!(help(spelling), help("reverse"), "{spelling}");
    }
    assert_eq!([help("isl_basic_set_lexmin"), help("project out")], [help("lexmin"), help("project_out")]);
    assert!(help("count").contains("card"));
}

#[test]
fn words_find_the_operators_that_they_describe() {
    let questions = [
        ("counting", "card "),
        ("tiling", "tile("),
        ("dependencies", "dependences "),
        ("how to generate loops", "codegen "),
        ("convex", "poly "),
        ("Fortran", "section "),
        ("parameters", "[n] -> "),
    ];
    for (question, answer) in questions {
        assert!(help(question).lines().any(|line| line.trim_start().starts_with(answer)), "{}", help(question));
    }
}

#[test]
fn a_miss_gets_a_guess() {
    let error = Calculator::new().help("lexmni").unwrap_err();
    assert_eq!((&*error.to_string(), error.help()), ("there is no help on `lexmni`", Some("did you mean `lexmin`?")));
}

#[test]
fn the_tutorial_is_the_manual_s_without_its_markup() {
    let tutorial = help("tutorial");
    assert!(tutorial.contains("\nSets\n") && tutorial.contains("\n> lexmax Triangle;\n") && !tutorial.contains("```"));
}

#[test]
fn words_find_the_sections_of_the_manual_that_cover_them() {
    for (question, word) in [("farkas", "Farkas"), ("swizzle", "wizzle"), ("cache", "ache"), ("bank conflicts", "ank")]
    {
        let found = help(question);
        let addresses: Vec<_> = found.lines().filter_map(|line| line.strip_prefix(":help ")).collect();
        assert!(!addresses.is_empty(), "{found}");
        assert!(addresses.iter().all(|address| help(address).to_lowercase().contains(&word.to_lowercase())), "{found}");
    }
}

#[test]
fn every_link_between_pages_of_the_manual_is_a_topic() {
    let contents = help("manual");
    for (file, text) in PAGES {
        assert!(contents.contains(file));
        let targets = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for target in targets.filter(|it| it.contains(".md") && !it.contains('/') && !it.starts_with("operators.md")) {
            assert!(super::manual::page(target).is_some(), "{file} links to {target}");
        }
    }
}

#[test]
fn markdown_is_read_as_its_hosts_read_it() {
    let page = "# A b\n## `+`, `union`\n```sh\n# no heading\n```\n## `-`\n## `%`\n## `*`\n## A b\n## `-`\n";
    let anchors: Vec<_> = sections(page).into_iter().map(|section| section.anchor).collect();
    assert_eq!(anchors, ["a-b", "-union", "-", "", "-1", "a-b-1", "--1"]);
    let text = plain("**See** [`a`](b.md), `L[0](2**3)` and [c](#d).", &|target| format!(" <{target}>"));
    assert_eq!(text, "See `a` <b.md>, `L[0](2**3)` and c <#d>.");
}
