//! The words that shape the syntax, for those who need them as lists. A test holds them against the grammar.
//!
//! Any other word before an operand is a prefix operator, and any other word before `(` a call, so
//! a new operator of those kinds needs no entry here.

/// The words that iscc reserves, in alphabetical order. None can name a variable.
pub const KEYWORDS: &[&str] = &[
    "aff",
    "after",
    "any",
    "assert",
    "before",
    "card",
    "coalesce",
    "codegen",
    "coefficients",
    "cross",
    "cross_range",
    "deltas",
    "deltas_map",
    "dom",
    "domain",
    "domain_map",
    "identity",
    "last",
    "lattice_width",
    "lb",
    "lexmax",
    "lexmin",
    "lift",
    "lpoly",
    "map",
    "minimizing",
    "params",
    "poly",
    "pow",
    "print",
    "ran",
    "range",
    "range_map",
    "read",
    "respecting",
    "sample",
    "scan",
    "schedule",
    "solutions",
    "source",
    "sum",
    "typeof",
    "ub",
    "under",
    "unwrap",
    "upoly",
    "using",
    "vertices",
    "wrap",
    "write",
    "zip",
];

/// The binary operators that are words.
pub const INFIX_WORDS: &[&str] =
    &["after", "and", "apply", "before", "cross", "cross_range", "intersect", "mod", "or", "subtract", "union"];

/// The words of programs. None is reserved.
pub const PROGRAM_WORDS: &[&str] = &["do", "else", "end", "for", "if", "in", "then", "while"];

/// The words that a literal reserves, in any case.
pub const NOTATION_KEYWORDS: &[&str] = &[
    "and", "ceil", "ceild", "exists", "false", "floor", "floord", "implies", "infinity", "infty", "max", "min", "mod",
    "nan", "not", "or", "true",
];

/// The words that bring in a further operand of `last`, `any`, `schedule` or `codegen`.
const CLAUSE_WORDS: &[&str] = &["assuming", "minimizing", "respecting", "under", "using"];

pub fn is_keyword(word: &str) -> bool {
    word.len() > 1 && KEYWORDS.binary_search(&word).is_ok()
}

pub fn is_notation_keyword(word: &str) -> bool {
    word.len() > 1 && NOTATION_KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// Whether `word` can stand between two operands.
pub fn joins_operands(word: &str) -> bool {
    INFIX_WORDS.contains(&word) || CLAUSE_WORDS.contains(&word)
}

pub fn is_name_start(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

/// White space, and the invisible characters that come along with pasted text.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| 3 * distance <= word.len())
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// The usual spelling of a sign that was pasted from a paper.
pub fn ascii_spelling(sign: &str) -> &str {
    if sign.len() == 1 {
        return sign;
    }
    match sign {
        "≤" | "⩽" | "⊆" => "<=",
        "≥" | "⩾" | "⊇" => ">=",
        "⊂" => "<",
        "⊃" => ">",
        "≠" => "!=",
        "≺" => "<<",
        "≼" => "<<=",
        "≻" => ">>",
        "≽" => ">>=",
        "→" | "↦" => "->",
        "−" | "–" | "∖" => "-",
        "·" | "⋅" | "×" | "∩" => "*",
        "∪" => "+",
        _ => sign,
    }
}
