//! Fortran's array assignments, as the calculator shows them.

use serde_json::json;
use zpoly::{Calculator, Format};

#[test]
fn a_variable_named_like_a_keyword_of_the_notation_gets_a_prime() {
    let printed = Calculator::new().run(r#"conforms (section "a(min:MAX) = b(1:2)")"#).unwrap();
    assert_eq!(printed, "[min', MAX'] -> {  : MAX' = 1 + min' }\n");
}

#[test]
fn json_names_what_only_some_statements_have() {
    let json = |statement: &str| {
        let mut calculator = Calculator::new();
        calculator.set_format(Format::Json);
        let printed = calculator.run(&format!("section \"{statement}\"")).unwrap();
        serde_json::from_str::<serde_json::Value>(&printed).unwrap()
    };
    let plain = json("a(2:n) = a(1:n-1)");
    assert!(["data", "assigned_twice", "safe_separate"].iter().all(|key| plain.get(key).is_none()));

    let masked = json("forall (i=2:n, j=1:m, b(i) > 0) u(i,j) = u(i-1,j) + u(i,j+1)");
    assert_eq!(masked["data"], json!(["b(i) > 0"]));
    assert_eq!(masked["mixed"][0]["reversed_loops"], json!(["i"]));
    assert!(json("e([i,j]) = 0")["assigned_twice"].is_object());
    assert!(json("forall (i=1:n); a(i) = 0; c(i) = a(i-1) + a(i+1); end forall")["safe_separate"].is_object());
}
