//! Counters of each integer type, and the headers of loops in both directions.

use fastrand::Rng;

use super::template::{chance, choose, pick};

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Loop,
    Function,
    File,
}

#[derive(Clone)]
pub struct Counter {
    pub name: String,
    pub c_type: &'static str,
    pub scope: Scope,
}

impl Counter {
    /// A counter whose type holds all values up to `largest`, and a step more.
    pub fn random(rng: &mut Rng, name: &str, suffix: &str, largest: u32) -> Counter {
        let narrowest = if largest < 120 { "signed char" } else { "unsigned char" };
        let others =
            ["long", "long long", "unsigned", "unsigned long", "short", "unsigned short", "unsigned char", narrowest];
        let c_type = if chance(rng, 65) { "int" } else { *pick(rng, &others) };
        let scope = match rng.u32(..20) {
            0 => Scope::File,
            1..7 => Scope::Function,
            _ => Scope::Loop,
        };
        let name = if scope == Scope::File { format!("{name}{suffix}") } else { name.to_string() };
        Counter { name, c_type, scope }
    }

    pub fn is_signed(&self) -> bool {
        !self.c_type.starts_with("unsigned")
    }
}

/// An expression with a value from 0 to `@N`.
pub struct Limit {
    pub text: String,
    pub is_signed: bool,
    pub is_positive: bool,
}

impl Limit {
    fn signed(&self) -> String {
        if self.is_signed { self.text.clone() } else { format!("(int)({})", self.text) }
    }
}

pub struct Header {
    pub text: String,
    /// Whether the counter is at least 1 in the body.
    pub is_positive: bool,
}

/// A loop whose counter stays within `low` and `high` in the body.
pub fn header(rng: &mut Rng, counter: &Counter, low: &Limit, high: &Limit) -> Header {
    let (i, from, to) = (&counter.name, &low.text, &high.text);
    let (clauses, is_positive) = match rng.u32(..20) {
        0 | 1 => (format!("{to}; {i} > {from}; «{i}--¦--{i}¦{i} -= 1»"), true),
        2 => (format!("{to}; {i}-- > {from};"), low.is_positive),
        3 | 4 if counter.is_signed() => {
            (format!("{} - 1; {i} >= {}; «{i}--¦{i} -= 2»", high.signed(), low.signed()), low.is_positive)
        }
        3 if matches!(counter.c_type, "unsigned" | "unsigned long") => {
            (format!("{} - 1; {i} < {to}; {i}--", high.signed()), false)
        }
        5 => (format!("0; {i} != {to}; {i}++"), false),
        6 => (format!("{from}; {i} < {to}; {i} += «2¦3»"), low.is_positive),
        _ => (
            format!("{from}; «{i} < {to}¦{i} < {to}¦{i} <= {to}¦{to} > {i}»; «{i}++¦++{i}¦{i} = {i} + 1»"),
            low.is_positive,
        ),
    };
    let declared = if counter.scope == Scope::Loop { format!("{} ", counter.c_type) } else { String::new() };
    Header { text: format!("for ({declared}{i} = {})", choose(rng, &clauses)), is_positive }
}
