//! The public API: thin, typed wrappers around the engine and the evaluator.

mod calculator;
mod relations;

use std::ops::Range;

pub use calculator::Calculator;
pub use relations::{Map, Set};

use crate::eval::Message;

/// Why there is no answer: a mistake in the text, or a question that has none.
///
/// It displays as one line, which starts with `FILE:LINE:COLUMN` if the cause has a place.
///
/// ```
/// let error = "{ [i] : i < n }".parse::<zpoly::Set>().unwrap_err();
/// assert_eq!(error.position(), Some((1, 13)));
/// assert_eq!(error.excerpt(), Some(("{ [i] : i < n }", 12..13)));
/// assert!(error.to_string().contains("`n` is not declared"));
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{text}")]
pub struct Error {
    text: String,
    help: Option<String>,
    place: Option<Box<Message>>,
}

impl Error {
    /// The line and the column of the mistake, both counted from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.place.as_ref().map(|place| (place.line, place.column))
    }

    /// The line of the mistake, or the part of a long one around it, and the bytes of it to underline.
    pub fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.place.as_ref().map(|place| (place.excerpt.as_str(), place.underline.clone()))
    }

    /// The calls of the script's functions that led to the mistake, one a line.
    pub fn trace(&self) -> Vec<String> {
        self.place.as_ref().map_or(Vec::new(), |place| place.trace())
    }

    /// The likely fix, or a counterexample to a failed `assert`.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    fn placed(message: Message) -> Error {
        Error { text: message.to_string(), help: message.help.clone(), place: Some(message.into()) }
    }

    fn unplaced(error: crate::error::Error) -> Error {
        Error { text: error.to_string(), help: error.help().map(Into::into), place: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_and_calculators_cross_threads() {
        fn shared<T: Send + Sync + 'static>(value: T) -> T {
            std::thread::spawn(move || value).join().unwrap()
        }
        let mut calculator = shared(Calculator::without_files());
        calculator.define_set("S", &shared("{ [2] }".parse().unwrap()));
        calculator.define_map("M", &shared("{ [i] -> [3i] }".parse().unwrap()));
        assert_eq!(calculator.run("M(S) = { [6] }").unwrap(), "True\n");
        assert!(shared(calculator.run("read \"x\"").unwrap_err()).to_string().contains("files are turned off"));
    }

    #[test]
    fn a_report_is_on_a_variable_that_holds_a_scop() {
        let mut calculator = Calculator::new();
        calculator.run("P := scop({ S[i] -> [i] : 0 <= i < 9 }, { S[i] -> B[i] }, { S[i] -> A[i] }); n := 1").unwrap();
        assert!(calculator.scop_report("P").unwrap().contains("parallel"));
        assert!(calculator.scop_report("n").is_err());
    }

    #[test]
    fn the_deepest_nesting_fits_an_ordinary_stack() {
        let nested = |core: &str| format!("{}{core}{}", "(".repeat(495), ")".repeat(495));
        let script = format!("{} = {{ [i] : {} }}", nested("{ [1] }"), nested("i = 1"));
        assert_eq!(Calculator::new().run(&script).unwrap(), "True\n");
    }

    #[test]
    fn a_run_stops_at_its_first_error_and_so_does_the_next() {
        let mut calculator = Calculator::new();
        assert_eq!(calculator.run("a := 1;\nb := c; a := 2;").unwrap_err().position(), Some((2, 6)));
        assert_eq!(calculator.run("a").unwrap(), "1\n");
        assert!(calculator.run("b").is_err());
    }

    #[test]
    fn an_error_of_the_engine_is_one_line_with_its_help_apart() {
        let error = Error::unplaced(crate::error::Error::invalid("the cause").with_help("the fix"));
        assert_eq!((&*error.to_string(), error.help(), error.position()), ("the cause", Some("the fix"), None));
    }

    #[test]
    fn parsing_takes_one_literal_of_the_right_kind() {
        for text in ["", "{ [1] -> [2] }", "{ [1] } + { [2] }", "{ [1] }; { [2] }", "3"] {
            assert!(text.parse::<Set>().is_err(), "{text}");
        }
        assert!("{ }".parse::<Map>().unwrap().is_empty().unwrap());
    }
}
