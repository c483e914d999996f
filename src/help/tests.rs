use expect_test::expect;

use super::guide::{NOTATION, TOUR};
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
