//! Runs the C that `codegen` prints, straight from its text.

use std::collections::HashMap;

use super::Element;
use crate::operands::PARAMETERS;
use crate::trial::{Verdict, require};

/// The binary operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 6] = [&["||"], &["&&"], &["==", "!="], &["<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"]];
const MOST_ITERATIONS: usize = 1_000_000;

/// The instances that the code runs for these values of the parameters, in their order.
pub fn calls(code: &str, sample: &[i64]) -> Verdict<Vec<Element>> {
    let variables = PARAMETERS.iter().copied().zip(sample.iter().map(|&value| value.into())).collect();
    let mut machine = Machine { tokens: tokens(code), position: 0, variables, calls: Vec::new(), iterations: 0 };
    while machine.position < machine.tokens.len() {
        machine.statement(true);
    }
    require(machine.iterations < MOST_ITERATIONS, || format!("for the parameters {sample:?} a loop does not end"))?;
    Ok(machine.calls)
}

fn tokens(code: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), code.trim_start());
    while !rest.is_empty() {
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let is_double = ["||", "&&", "==", "!=", "<=", ">=", "+="].iter().any(|sign| rest.starts_with(sign));
        let (token, after) = rest.split_at(word.max(1 + usize::from(is_double)));
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}

struct Machine<'a> {
    tokens: Vec<&'a str>,
    position: usize,
    variables: HashMap<&'a str, i128>,
    calls: Vec<Element>,
    iterations: usize,
}

impl<'a> Machine<'a> {
    fn next(&mut self) -> &'a str {
        self.position += 1;
        self.tokens[self.position - 1]
    }

    fn takes(&mut self, token: &str) -> bool {
        let is_next = self.tokens.get(self.position) == Some(&token);
        self.position += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, tokens: &[&str]) {
        tokens.iter().for_each(|token| assert_eq!(self.next(), *token));
    }

    /// Passes over a statement, and makes its calls if it `is_live`.
    fn statement(&mut self, is_live: bool) {
        match self.next() {
            ";" => {}
            "{" => {
                while !self.takes("}") {
                    self.statement(is_live);
                }
            }
            "if" => {
                let holds = self.operand() != 0;
                self.statement(is_live && holds);
                if self.takes("else") {
                    self.statement(is_live && !holds);
                }
            }
            "for" => self.run_loop(is_live),
            name => {
                let arguments = self.arguments().into_iter().map(|value| value as i64).collect();
                self.expect(&[";"]);
                self.calls.extend(is_live.then(|| Element::Tuple(name.as_bytes()[0].into(), arguments)));
            }
        }
    }

    fn run_loop(&mut self, is_live: bool) {
        self.expect(&["(", "int"]);
        let counter = self.next();
        self.expect(&["="]);
        let (mut value, start) = (self.expression(), self.position);
        loop {
            self.variables.insert(counter, value);
            self.position = start;
            self.expect(&[";"]);
            let goes_on = self.expression() != 0 && is_live && self.iterations < MOST_ITERATIONS;
            self.expect(&[";", counter, "+="]);
            value += self.expression();
            self.expect(&[")"]);
            self.statement(goes_on);
            if !goes_on {
                self.variables.remove(counter);
                return;
            }
            self.iterations += 1;
        }
    }

    fn arguments(&mut self) -> Vec<i128> {
        self.expect(&["("]);
        let mut arguments = Vec::new();
        while !self.takes(")") {
            arguments.push(self.expression());
            self.takes(",");
        }
        arguments
    }

    fn expression(&mut self) -> i128 {
        let value = self.binary(0);
        if !self.takes("?") {
            return value;
        }
        let if_true = self.expression();
        self.expect(&[":"]);
        let if_false = self.expression();
        if value != 0 { if_true } else { if_false }
    }

    fn binary(&mut self, level: usize) -> i128 {
        let Some(signs) = LEVELS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1);
        while let Some(&sign) = signs.iter().find(|sign| self.takes(sign)) {
            let right = self.binary(level + 1);
            left = match sign {
                "||" => (left != 0 || right != 0).into(),
                "&&" => (left != 0 && right != 0).into(),
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "<" => (left < right).into(),
                "<=" => (left <= right).into(),
                ">" => (left > right).into(),
                ">=" => (left >= right).into(),
                "+" => left + right,
                "-" => left - right,
                "*" => left * right,
                "/" => left / right,
                _ => left % right,
            };
        }
        left
    }

    fn operand(&mut self) -> i128 {
        match self.next() {
            "(" => (self.expression(), self.expect(&[")"])).0,
            "-" => -self.operand(),
            "!" => (self.operand() == 0).into(),
            helper @ ("min" | "max" | "floord") => match (helper, &self.arguments()[..]) {
                ("min", &[a, b]) => a.min(b),
                ("max", &[a, b]) => a.max(b),
                (_, &[a, b]) => a.div_euclid(b),
                _ => panic!("`{helper}` takes two arguments"),
            },
            word => word.parse().unwrap_or_else(|_| self.variables[word]),
        }
    }
}
