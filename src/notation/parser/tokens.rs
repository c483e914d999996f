//! Runs the pest grammar, and lays its tree out as one list of tokens for the parser to walk.

use std::ops::Range;

use pest::Parser as _;

use super::stuck::explain_stuck;
use crate::notation::scanner::StatementText;
use crate::notation::syntax::{Comparison, Problem, Span};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "grammar.pest"]
    pub struct Grammar;
}
pub use grammar::Rule;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// The start of a rule that has parts.
    Open(Rule),
    /// The end of such a rule, or of the statement.
    Close,
    Name,
    Integer,
    String,
    Result,
    Matrix,
    Rational,
    /// A sign of the calculator.
    Operator,
    // The signs and keywords of the notation, whatever their spelling:
    Compare(Comparison),
    Arrow,
    Comma,
    Colon,
    Semicolon,
    Question,
    Plus,
    Minus,
    Times,
    Slash,
    DoubleSlash,
    Caret,
    Mod,
    And,
    Or,
    Not,
    Implies,
    Exists,
    Boolean(bool),
    Function(Function),
    Infinity,
    NotANumber,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Min,
    Max,
    Floor,
    Ceil,
    FloorOfQuotient,
    CeilOfQuotient,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    /// For an `Open`, all that it encloses. For a `Close`, the closing bracket.
    pub span: Span,
    /// The index of the token after this one and all that it encloses.
    pub after: usize,
}

/// The tokens that `rule` finds in `statement`. The last one is a `Close`.
pub fn tokenize(rule: Rule, statement: &StatementText) -> Result<Vec<Token>, Problem> {
    let (text, offset) = (&statement.text, statement.offset);
    // The grammar accepts any text, so only pest's guard against a stack overflow can fail.
    let pairs = grammar::Grammar::parse(rule, text)
        .map_err(|_| Problem::new(statement.span(), "this statement is nested too deeply"))?;
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 2 + 2);
    let mut open: Vec<usize> = Vec::new();
    let mut start = 0;
    for event in pairs.tokens() {
        let (rule, end) = match event {
            pest::Token::Start { rule, pos } => {
                start = pos.pos();
                if has_parts(rule) {
                    open.push(tokens.len());
                    tokens.push(Token { kind: Kind::Open(rule), span: Span::new(offset + start, 0), after: 0 });
                }
                continue;
            }
            pest::Token::End { rule, pos } => (rule, pos.pos()),
        };
        let after = tokens.len() + 1;
        if rule == Rule::stuck {
            return Err(explain_stuck(text, offset, start, open.last().map(|&index| &tokens[index])));
        } else if let Some(opener) = open.pop_if(|_| has_parts(rule)) {
            // A tuple ends with its last bracket, not with the gap after that.
            let end = if rule == Rule::tuple { tokens[after - 2].span.end } else { offset + end };
            (tokens[opener].span.end, tokens[opener].after) = (end, after);
            tokens.push(Token { kind: Kind::Close, span: Span::new(end - 1, end), after });
        } else {
            let kind = classify(rule, &text[start..end]);
            tokens.push(Token { kind, span: Span::new(offset + start, offset + end), after });
        }
    }
    Ok(tokens)
}

/// Where the literals stand in the string of a band.
#[derive(Default)]
pub struct BandText {
    /// The length of the `[n] ->` that they share.
    pub header: usize,
    pub members: Vec<Range<usize>>,
    pub domain: Option<Range<usize>>,
}

impl BandText {
    pub fn of(text: &str) -> Option<BandText> {
        let mut band = BandText::default();
        for pair in grammar::Grammar::parse(Rule::band, text).ok()? {
            let range = pair.as_span().start()..pair.as_span().end();
            match pair.as_rule() {
                Rule::band_header => band.header = range.end,
                Rule::member => band.members.push(range),
                Rule::band_domain => band.domain = Some(range),
                _ => {}
            }
        }
        Some(band)
    }
}

fn has_parts(rule: Rule) -> bool {
    use Rule::*;
    matches!(rule, parentheses | index | literal | header | tuple | coordinates | group | floor | mapping | sequence)
}

fn classify(rule: Rule, text: &str) -> Kind {
    match rule {
        Rule::name => keyword(text).unwrap_or(Kind::Name),
        Rule::integer => Kind::Integer,
        Rule::sign => sign(text),
        Rule::string => Kind::String,
        Rule::result => Kind::Result,
        Rule::matrix => Kind::Matrix,
        Rule::rational => Kind::Rational,
        Rule::operator if text == "," => Kind::Comma,
        Rule::operator => Kind::Operator,
        Rule::arrow => Kind::Arrow,
        Rule::semicolon => Kind::Semicolon,
        _ => Kind::Close,
    }
}

/// The keyword of the notation that `name` spells, in any case.
pub fn keyword(name: &str) -> Option<Kind> {
    let mut lower = [0; 8];
    let lower = lower.get_mut(..name.len()).filter(|lower| lower.len() > 1)?;
    lower.copy_from_slice(name.as_bytes());
    lower.make_ascii_lowercase();
    Some(match &*lower {
        b"and" => Kind::And,
        b"or" => Kind::Or,
        b"not" => Kind::Not,
        b"implies" => Kind::Implies,
        b"exists" => Kind::Exists,
        b"mod" => Kind::Mod,
        b"true" => Kind::Boolean(true),
        b"false" => Kind::Boolean(false),
        b"min" => Kind::Function(Function::Min),
        b"max" => Kind::Function(Function::Max),
        b"floor" => Kind::Function(Function::Floor),
        b"ceil" => Kind::Function(Function::Ceil),
        b"floord" => Kind::Function(Function::FloorOfQuotient),
        b"ceild" => Kind::Function(Function::CeilOfQuotient),
        b"infty" | b"infinity" => Kind::Infinity,
        b"nan" => Kind::NotANumber,
        _ => return None,
    })
}

fn sign(text: &str) -> Kind {
    match ascii_spelling(text) {
        "<=" => Kind::Compare(Comparison::LessEqual),
        "<" => Kind::Compare(Comparison::Less),
        "," => Kind::Comma,
        "-" => Kind::Minus,
        "+" => Kind::Plus,
        ">=" => Kind::Compare(Comparison::GreaterEqual),
        ">" => Kind::Compare(Comparison::Greater),
        "=" | "==" => Kind::Compare(Comparison::Equal),
        "!=" => Kind::Compare(Comparison::NotEqual),
        "<<" => Kind::Compare(Comparison::LexLess),
        "<<=" => Kind::Compare(Comparison::LexLessEqual),
        ">>" => Kind::Compare(Comparison::LexGreater),
        ">>=" => Kind::Compare(Comparison::LexGreaterEqual),
        ":" => Kind::Colon,
        "->" => Kind::Arrow,
        "?" => Kind::Question,
        "*" => Kind::Times,
        "/" => Kind::Slash,
        "//" => Kind::DoubleSlash,
        "^" => Kind::Caret,
        "%" => Kind::Mod,
        "&" | "&&" | "/\\" | "∧" => Kind::And,
        "|" | "||" | "\\/" | "∨" => Kind::Or,
        "!" | "¬" => Kind::Not,
        "⇒" => Kind::Implies,
        "∃" => Kind::Exists,
        _ => Kind::Operator,
    }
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
