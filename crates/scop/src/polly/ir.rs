//! The little of LLVM IR that is needed to follow values through a statement.

use crate::model::Statement;
use crate::model::polly_record::Instruction;

/// One instruction, such as `%sum = fadd double %a, %b`.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// The value that it defines, with its `%`.
    pub result: Option<&'a str>,
    pub opcode: &'a str,
    arguments: &'a str,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str) -> Line<'a> {
        let (result, rest) = match text.split_once(" = ") {
            Some((result, rest)) if text.starts_with('%') => (Some(result), rest),
            _ => (None, text),
        };
        let rest = ["tail ", "musttail ", "notail "].iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest);
        let (opcode, arguments) = rest.split_once(' ').unwrap_or((rest, ""));
        Line { result, opcode, arguments }
    }

    /// The local names that it mentions.
    pub fn operands(self) -> impl Iterator<Item = &'a str> {
        self.arguments.match_indices('%').map(move |(start, _)| {
            let rest = &self.arguments[start + 1..];
            let length = match rest.strip_prefix('"') {
                Some(quoted) => quoted.find('"').map(|end| end + 2),
                None => rest.find(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_' | '-' | '$')),
            };
            &self.arguments[start..=start + length.unwrap_or(rest.len())]
        })
    }

    /// Whether each of its accesses is a write, in the order in which Polly lists them.
    pub fn accesses(self) -> &'static [bool] {
        match self.opcode {
            "load" => &[false],
            "store" => &[true],
            _ if self.is_copy() => &[true, false],
            "call" if self.arguments.contains("@llvm.memset") => &[true],
            _ => &[],
        }
    }

    /// Whether it can end the program if an operand is undefined, even when nothing uses its result.
    pub fn may_trap(self) -> bool {
        matches!(self.opcode, "sdiv" | "udiv" | "srem" | "urem" | "load" | "call")
    }

    fn is_copy(self) -> bool {
        self.opcode == "call" && ["@llvm.memcpy", "@llvm.memmove"].iter().any(|name| self.arguments.contains(name))
    }

    /// The value that a `store` stores.
    pub fn stored(self) -> Option<&'a str> {
        let typed = pieces(self.arguments, ',').next().filter(|_| self.opcode == "store")?;
        let last = pieces(typed, ' ').last()?;
        // A constant is the same as another only if its type is too.
        Some(if last.starts_with('%') { last } else { typed })
    }

    /// Each value that a `phi` can take, as [`stored`](Self::stored) would spell it, with its block.
    pub fn incoming(self) -> Vec<(String, &'a str)> {
        let kind = self.arguments.split_once(" [ ").map_or("", |(kind, _)| kind);
        let case = |piece: &'a str| {
            let (value, block) = pieces(piece, ' ').last()?.strip_prefix('[')?.strip_suffix(']')?.rsplit_once(',')?;
            let value = value.trim();
            Some((if value.starts_with('%') { value.into() } else { format!("{kind} {value}") }, block.trim()))
        };
        pieces(self.arguments, ',').filter(|_| self.opcode == "phi").filter_map(case).collect()
    }
}

/// The parts of `text` between those separators that stand outside brackets and quotes.
fn pieces(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted) = (0, false);
    let is_break = move |c| {
        match c {
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' | '<' if !is_quoted => depth += 1,
            ')' | ']' | '}' | '>' if !is_quoted => depth -= 1,
            _ => {}
        }
        c == separator && depth == 0 && !is_quoted
    };
    text.split(is_break).map(str::trim)
}

/// What Polly makes of a local name in the name of a scalar or a statement.
pub fn in_polly(name: &str) -> String {
    name.trim_start_matches('%').trim_matches('"').replace(['.', '"', '+'], "_").replace(' ', "__")
}

/// Whether a value has only a number, such as `%8`.
pub fn is_unnamed(name: &str) -> bool {
    name.strip_prefix('%').is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
}

pub fn lines(instructions: Option<&[Instruction]>) -> Vec<Line<'_>> {
    instructions.into_iter().flatten().map(|instruction| Line::new(&instruction.text)).collect()
}

/// For each access, the position of the instruction that makes it; `None` if the two lists do not fit.
/// Scalar accesses have no instruction, nor have those in a region's later blocks.
pub fn makers(statement: &Statement, lines: &[Line]) -> Option<Vec<Option<usize>>> {
    let mut expected = lines
        .iter()
        .enumerate()
        .flat_map(|(index, line)| line.accesses().iter().map(move |&is_write| (index, is_write)));
    let mut instructions = vec![None; statement.accesses.len()];
    for (position, access) in statement.accesses.iter().enumerate().filter(|(_, access)| !access.is_scalar) {
        match expected.next() {
            Some((index, is_write)) if is_write == access.is_write() => instructions[position] = Some(index),
            None if statement.is_region => {}
            _ => return None,
        }
    }
    expected.next().is_none().then_some(instructions)
}
