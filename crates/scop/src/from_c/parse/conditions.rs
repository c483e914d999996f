//! The value of the condition of an `#if`, which C computes in its widest types (C17, section 6.10.1).

use crate::from_c::syntax::{Binary, Comparison, Expr, ExprKind, Unary};
use crate::from_c::types::IntegerType;

/// Its bits, and whether it is unsigned.
#[derive(Clone, Copy)]
struct Wide(i64, bool);

impl From<bool> for Wide {
    fn from(holds: bool) -> Wide {
        Wide(holds.into(), false)
    }
}

/// `None` if it is no integer constant. The literals in it have to be `long` already.
pub fn holds(condition: &Expr) -> Option<bool> {
    value(condition, true).map(|Wide(bits, _)| bits != 0)
}

/// An operand that is not evaluated may divide by zero, and still has a type.
fn value(expression: &Expr, is_evaluated: bool) -> Option<Wide> {
    Some(match &expression.kind {
        ExprKind::Integer(value, of_type) => Wide(IntegerType::LONG.wrapped(value).to_i64()?, !of_type.is_signed),
        ExprKind::Unary(operator, operand) => {
            let Wide(bits, is_unsigned) = value(operand, is_evaluated)?;
            match operator {
                Unary::Plus => Wide(bits, is_unsigned),
                Unary::Minus => Wide(bits.wrapping_neg(), is_unsigned),
                Unary::Complement => Wide(!bits, is_unsigned),
                Unary::Not => (bits == 0).into(),
            }
        }
        ExprKind::Conditional(condition, then, otherwise) => {
            let holds = value(condition, is_evaluated)?.0 != 0;
            let (a, b) = (value(then, is_evaluated && holds)?, value(otherwise, is_evaluated && !holds)?);
            Wide(if holds { a.0 } else { b.0 }, a.1 || b.1)
        }
        ExprKind::Binary(operator, left, right) => {
            let a = value(left, is_evaluated)?;
            let is_decided = matches!((operator, a.0 != 0), (Binary::And, false) | (Binary::Or, true));
            let b = value(right, is_evaluated && !is_decided)?;
            binary(*operator, a, b).or((!is_evaluated).then_some(Wide(0, a.1 || b.1)))?
        }
        _ => return None,
    })
}

fn binary(operator: Binary, left: Wide, right: Wide) -> Option<Wide> {
    let is_shift = matches!(operator, Binary::ShiftLeft | Binary::ShiftRight);
    let is_unsigned = left.1 || right.1 && !is_shift;
    let [a, b] = [left.0, right.0].map(|bits| if is_unsigned { i128::from(bits as u64) } else { bits.into() });
    let count = || u32::try_from(b).ok().filter(|&count| count < 64);
    let result = match operator {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a.wrapping_mul(b),
        Binary::Divide => a.checked_div(b)?,
        Binary::Remainder => a.checked_rem(b)?,
        Binary::ShiftLeft => a << count()?,
        Binary::ShiftRight => a >> count()?,
        Binary::BitAnd => a & b,
        Binary::BitOr => a | b,
        Binary::BitXor => a ^ b,
        Binary::Comma => return Some(right),
        Binary::And => return Some((a != 0 && b != 0).into()),
        Binary::Or => return Some((a != 0 || b != 0).into()),
        Binary::Compare(comparison) => {
            return Some(Wide::from(match comparison {
                Comparison::Less => a < b,
                Comparison::LessEqual => a <= b,
                Comparison::Greater => a > b,
                Comparison::GreaterEqual => a >= b,
                Comparison::Equal => a == b,
                Comparison::NotEqual => a != b,
            }));
        }
    };
    Some(Wide(result as i64, is_unsigned))
}
