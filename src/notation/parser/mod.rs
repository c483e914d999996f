//! The cursor that turns tokens into a syntax tree, and the rule for a whole statement.
//!
//! `tokens` runs the grammar, and `stuck` explains where it could not go on. The other rules are in
//! `expression` (the calculator), `literal` (pieces and tuples), `formula` and `term`.

mod expression;
mod formula;
mod literal;
mod stuck;
mod term;
mod tokens;

pub use tokens::{BandText, keyword};

use super::scanner::{MAX_DEPTH, StatementText, too_deep};
use super::syntax::{Problem, Span, Statement, StatementKind, Word};
use super::words::is_keyword;
use crate::num::Int;
use tokens::{Kind, Rule, Token, ascii_spelling, tokenize};

/// The most bits that a power of constants may have.
pub const MAX_POWER_BITS: usize = 1 << 22;

type Parsed<T> = Result<T, Problem>;

/// Parses one statement. Where a word could be a variable or an operator, `is_variable` decides.
pub fn parse_statement<'a>(statement: &'a StatementText, is_variable: &dyn Fn(&str) -> bool) -> Parsed<Statement<'a>> {
    match &statement.problem {
        Some(problem) => Err(problem.clone()),
        None => parse(statement, tokenize(Rule::statement, statement)?, is_variable),
    }
}

/// Parses the first statement of a file. If it starts with a literal, the rest does not count.
pub fn parse_first_literal(statement: &StatementText) -> Parsed<Statement<'_>> {
    let tokens = tokenize(Rule::file, statement);
    let end = tokens.iter().flatten().last().map_or(usize::MAX, |close| close.span.start);
    match &statement.problem {
        Some(problem) if problem.span.start < end => Err(problem.clone()),
        _ => parse(statement, tokens?, &|_| false),
    }
}

fn parse<'a>(
    statement: &'a StatementText,
    tokens: Vec<Token>,
    is_variable: &dyn Fn(&str) -> bool,
) -> Parsed<Statement<'a>> {
    let mut parser = Parser {
        input: statement,
        tokens,
        index: 0,
        depth: 0,
        is_variable,
        declared: Vec::new(),
        spaced_product: None,
        warnings: Vec::new(),
    };
    let start = parser.span();
    let kind = parser.statement()?;
    if parser.kind() != Kind::Close {
        return Err(parser.after_operand());
    }
    Ok(Statement { kind, span: parser.since(start), warnings: parser.warnings })
}

struct Parser<'a, 'v> {
    input: &'a StatementText,
    tokens: Vec<Token>,
    index: usize,
    depth: usize,
    is_variable: &'v dyn Fn(&str) -> bool,
    /// The parameters of the current literal, and the variables of its current piece.
    declared: Vec<&'a str>,
    /// The latest product written like `0 x`, which may be a forgotten `and`.
    spaced_product: Option<[Span; 2]>,
    warnings: Vec<Problem>,
}

impl<'a> Parser<'a, '_> {
    fn statement(&mut self) -> Parsed<StatementKind<'a>> {
        if self.text_at(1) == ":=" && self.is_word_at(0) {
            let is_reserved = is_keyword(self.text()) || matches!(self.kind(), Kind::Boolean(_));
            let name = self.word();
            if is_reserved {
                return Err(Problem::new(
                    name.span,
                    format!("`{}` is a keyword, so it cannot name a variable", name.text),
                ));
            }
            self.advance();
            return Ok(StatementKind::Assign { name, value: self.expression()? });
        }
        Ok(if self.eat_text("print") {
            StatementKind::Print(self.expression()?)
        } else if self.eat_text("assert") {
            StatementKind::Assert(self.expression()?)
        } else if self.eat_text("write") {
            StatementKind::Write { path: self.path()?, value: self.expression()? }
        } else if self.eat_text("source") {
            StatementKind::Source(self.path()?)
        } else if self.eat_text("codegen") {
            self.codegen()?
        } else {
            StatementKind::Expression(self.expression()?)
        })
    }

    fn codegen(&mut self) -> Parsed<StatementKind<'a>> {
        let input = self.expression()?;
        let (mut using, mut assuming) = (None, None);
        loop {
            let clause = match self.text() {
                "using" if using.is_none() => &mut using,
                "assuming" if assuming.is_none() => &mut assuming,
                _ => return Ok(StatementKind::Codegen { input, using, assuming }),
            };
            self.advance();
            *clause = Some(Box::new(self.expression()?));
        }
    }

    fn token_at(&self, index: usize) -> &Token {
        &self.tokens[index.min(self.tokens.len() - 1)]
    }

    fn kind(&self) -> Kind {
        self.tokens[self.index].kind
    }

    fn span(&self) -> Span {
        self.tokens[self.index].span
    }

    fn previous_span(&self) -> Span {
        self.tokens[self.index.saturating_sub(1)].span
    }

    /// From `start` to the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(self.previous_span())
    }

    fn source(&self, span: Span) -> &'a str {
        self.input.slice(span)
    }

    fn text(&self) -> &'a str {
        self.text_at(self.index)
    }

    /// The text of a token, with a sign in its ASCII spelling. It is empty for an `Open`.
    fn text_at(&self, index: usize) -> &'a str {
        match self.token_at(index) {
            Token { kind: Kind::Open(_), .. } => "",
            Token { kind: Kind::Operator, span, .. } => ascii_spelling(self.source(*span)),
            Token { span, .. } => self.source(*span),
        }
    }

    /// Whether a token is a name, be it a keyword of the notation or not.
    fn is_word_at(&self, index: usize) -> bool {
        self.text_at(index).bytes().next().is_some_and(super::words::is_name_start)
    }

    /// The indices of the tokens from `index` to the closing bracket, without nested ones.
    fn siblings(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| Some(self.tokens[index].after))
            .take_while(|&index| self.tokens[index].kind != Kind::Close)
    }

    /// The text between the last token read and the next.
    fn gap(&self) -> &'a str {
        self.source(Span::new(self.previous_span().end.min(self.span().start), self.span().start))
    }

    fn advance(&mut self) -> Span {
        self.index += 1;
        self.previous_span()
    }

    fn word(&mut self) -> Word<'a> {
        Word { text: self.text(), span: self.advance() }
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.kind() == kind;
        self.index += usize::from(found);
        found
    }

    fn eat_text(&mut self, text: &str) -> bool {
        let found = self.text() == text;
        self.index += usize::from(found);
        found
    }

    /// Reads a string, without its quotes.
    fn string(&mut self) -> Word<'a> {
        let Word { text, span } = self.word();
        Word { text: &text[1..text.len() - 1], span }
    }

    fn path(&mut self) -> Parsed<Word<'a>> {
        if self.kind() == Kind::String { Ok(self.string()) } else { Err(self.expected("a file name in quotes")) }
    }

    fn integer(&mut self) -> Parsed<Int> {
        let Word { text, span } = self.word();
        match text.parse::<i64>() {
            Ok(small) => Ok(small.into()),
            Err(_) => text.parse().map_err(|_| Problem::new(span, "this is not an integer")),
        }
    }

    /// Reads an integer, or a power of integers such as `2^10`.
    fn constant(&mut self) -> Parsed<Int> {
        let start = self.span();
        let mut value = self.integer()?;
        while self.token_at(self.index + 1).kind == Kind::Integer && self.eat_text("^") {
            let exponent = self.integer()?;
            value = power(&value, &exponent, self.since(start))?;
        }
        Ok(value)
    }

    /// Runs `parse` one level deeper.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        self.descend()?;
        let result = parse(self);
        self.depth = depth;
        result
    }

    /// Counts one more level of the tree, until the enclosing `nested` returns.
    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH + 2 { Err(too_deep(self.short_span())) } else { Ok(()) }
    }

    /// The next token, or only the first character of one that has parts.
    fn short_span(&self) -> Span {
        let span = self.span();
        if matches!(self.kind(), Kind::Open(_)) { Span::new(span.start, span.start + 1) } else { span }
    }

    fn expected(&self, what: &str) -> Problem {
        let found = self.source(self.short_span());
        if self.index > 0 && matches!(self.kind(), Kind::Close | Kind::Semicolon) {
            let last = match self.tokens[self.index - 1] {
                Token { kind: Kind::Open(_), span, .. } => Span::new(span.start, span.start + 1),
                Token { span, .. } => span,
            };
            return Problem::new(last, format!("{what} is missing after `{}`", self.source(last)));
        }
        Problem::new(self.short_span(), format!("expected {what}, but found `{found}`"))
    }
}

/// `base^exponent`, or a refusal if that is no integer or too large.
pub fn power(base: &Int, exponent: &Int, span: Span) -> Parsed<Int> {
    if exponent.is_negative() {
        return Err(Problem::new(span, "an exponent cannot be negative"));
    }
    if base.bits() <= 1 && !exponent.is_zero() {
        let is_even = exponent.mod_floor(&Int::from(2)).is_zero();
        return Ok(if is_even { base * base } else { base.clone() });
    }
    let bits_per_factor = base.bits().max(2) - 1;
    match exponent.to_usize() {
        Some(exponent) if bits_per_factor.saturating_mul(exponent) <= MAX_POWER_BITS => Ok(base.pow(exponent)),
        _ => Err(Problem::new(span, format!("this power is too large: the limit is 2^{MAX_POWER_BITS}"))),
    }
}
