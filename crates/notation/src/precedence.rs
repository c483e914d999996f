//! How tightly the calculator's binary operators bind in ordinary notation.
//!
//! The parser leaves them in a flat chain, since only the types of the operands tell whether these levels apply.

/// From the loosest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Comparison,
    Sum,
    Product,
}

/// `None` for an operator such as `->`, for which there is no custom.
pub fn level(operator: &str) -> Option<Level> {
    match operator {
        "=" | "==" | "!=" | "<" | "<=" | ">" | ">=" => Some(Level::Comparison),
        "+" | "-" | "union" | "subtract" => Some(Level::Sum),
        "*" | "intersect" | "." | "before" | "after" | "cross" | "cross_range" | "/" | "//" | "mod" | "%" => {
            Some(Level::Product)
        }
        _ => None,
    }
}
