//! The signatures and traits that programs have relied on since the first release, and that the manual still shows.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use zpoly::{Calculator, Error, Map, Set};

type Binary<T, U = T, V = T> = fn(&T, &U) -> Result<V, Error>;
type Unary<T, U = T> = fn(&T) -> Result<U, Error>;

fn parse<T: FromStr<Err = Error> + Clone + Debug + Display + Send + Sync + 'static>(text: &str) -> T {
    text.parse().unwrap()
}

macro_rules! algebra {
    ($test:ident, $kind:ident, $input:literal) => {
        #[test]
        fn $test() -> Result<(), Error> {
            let value = |range: &str| parse::<$kind>(&format!("{{ {}[{range}] }}", $input));
            let (a, b) = (value("0:5"), value("3:9"));
            let binary: [(Binary<$kind>, _); 3] =
                [($kind::union, "0:9"), ($kind::intersect, "3:5"), ($kind::subtract, "0:2")];
            for (operation, expected) in binary {
                assert!(operation(&a, &b)?.is_equal(&value(expected))?);
            }
            let unary: [(Unary<$kind>, _); 3] = [($kind::lexmin, "0"), ($kind::lexmax, "5"), ($kind::simplify, "0:5")];
            for (operation, expected) in unary {
                assert!(operation(&a)?.is_equal(&value(expected))?);
            }
            assert!(!a.is_empty()? && !a.is_subset(&b)? && !a.is_equal(&b)?);
            assert!(parse::<$kind>(&a.to_string()).is_equal(&a)?);
            Ok(())
        }
    };
}

algebra!(sets_have_their_algebra, Set, "");
algebra!(maps_have_their_algebra, Map, "[1] -> ");

#[test]
fn maps_apply_and_compose() -> Result<(), Error> {
    let (double, two): (Map, Set) = (parse("{ [i] -> [2i] : 0 < i < 5 }"), parse("{ [2] }"));
    let (apply, restrict): (Binary<Map, Set, Set>, Binary<Map, Set>) = (Map::apply, Map::intersect_domain);
    assert_eq!(apply(&double.then(&double)?, &two)?.to_string(), "{ [8] }");
    assert_eq!(apply(&double.inverse()?, &two)?.to_string(), "{ [i = 1] }");
    let ends: [(Unary<Map, Set>, _); 3] = [(Map::domain, "{ [2] }"), (Map::range, "{ [4] }"), (Map::deltas, "{ [2] }")];
    for (end, expected) in ends {
        assert!(end(&restrict(&double, &two)?)?.is_equal(&parse(expected))?);
    }
    Ok(())
}

#[test]
fn a_calculator_runs_statements_and_passes_values() -> Result<(), Error> {
    fn shared<T: Debug + Default + Send + Sync + 'static>(value: T) -> T {
        value
    }
    for mut calculator in [Calculator::new(), Calculator::default(), shared(Calculator::without_files())] {
        let () = calculator.define("S", parse::<Set>("{ [2] }"));
        let () = calculator.define("M", parse::<Map>("{ [i] -> [3i] }"));
        let printed: String = calculator.run("R := M(S); R; 6 * 7;")?;
        assert_eq!(printed, "{ [6] }\n42\n");
        let image = calculator.get("R").unwrap();
        assert!(Set::try_from(image.clone()).is_ok() && Map::try_from(image).is_err());
    }
    Ok(())
}

#[test]
fn an_error_has_its_place_and_its_help() {
    let error: Error = Calculator::new().run("Grid := 1;\nlexmin grid;").unwrap_err();
    let (position, help): (Option<(usize, usize)>, Option<&str>) = (error.position(), error.help());
    assert_eq!((position, help), (Some((2, 8)), Some("did you mean `Grid`?")));
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.clone().into();
    assert_eq!(boxed.to_string(), "<input>:2:8: unknown variable `grid`");
}

/// A build of commit 7926409 wrote the file: each value's type, what serde stored, and what it printed.
#[cfg(feature = "serde")]
#[test]
fn what_serde_stored_loads() {
    use serde_json::{Value as Json, from_value};
    use zpoly::{Fold, Function, Integer, Polynomial, Schedule, Scop};

    let records: Vec<Json> = serde_json::from_str(include_str!("serde-by-0.1.json")).unwrap();
    assert_eq!(records.len(), 16);
    for record in records {
        macro_rules! printed {
            ($($name:ident),*) => {
                match record["type"].as_str().unwrap() {
                    $(stringify!($name) => from_value::<$name>(record["stored"].clone()).unwrap().to_string(),)*
                    other => panic!("`{other}` is no type"),
                }
            };
        }
        assert_eq!(printed!(Set, Map, Function, Polynomial, Fold, Schedule, Scop, Integer), record["text"]);
    }
}
