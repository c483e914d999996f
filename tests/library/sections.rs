//! Fortran's array assignments, as the calculator shows them.

use zpoly::Calculator;

#[test]
fn a_variable_named_like_a_keyword_of_the_notation_gets_a_prime() {
    let printed = Calculator::new().run(r#"conforms (section "a(min:MAX) = b(1:2)")"#).unwrap();
    assert_eq!(printed, "[min', MAX'] -> {  : MAX' = 1 + min' }\n");
}
