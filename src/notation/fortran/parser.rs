//! The syntax of Fortran's declarations and assignments, as far as array sections need it.
//!
//! ```text
//! text        = { declaration ";" } operand "=" expression
//! declaration = type [ selector ] { "," attribute } [ "::" ] entity { "," entity }
//! entity      = name [ "(" arguments ")" ] [ "=" expression ]
//! operand     = number | name [ "(" arguments ")" ] | "(" expression ")" | sign operand
//! argument    = expression | [ expression ] ":" [ expression ] [ ":" expression ]
//! ```

use crate::error::{Error, Result};
use crate::num::Int;

const DEEPEST: usize = 100;
const TYPES: [&str; 9] =
    ["real", "integer", "double", "doubleprecision", "complex", "logical", "character", "type", "dimension"];

pub struct Expr<'a> {
    pub text: &'a str,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Integer(Int),
    /// A real or logical constant, or the `*` of an assumed size.
    Constant,
    Name(&'a str),
    /// An element, a section or a call.
    Apply(&'a str, Vec<Argument<'a>>),
    Unary(&'a str, Box<Expr<'a>>),
    /// Operators of one precedence, each before its operand.
    Chain(Box<Expr<'a>>, Vec<(&'a str, Expr<'a>)>),
}

pub enum Argument<'a> {
    Single(Expr<'a>),
    Triplet([Option<Expr<'a>>; 3]),
}

pub struct Declaration<'a> {
    /// The names, each with its own dimensions if it has any, and with its value if it is an
    /// integer constant.
    pub entities: Vec<(Expr<'a>, Option<Expr<'a>>)>,
    /// The `dimension` attribute.
    pub dimensions: Option<Vec<Argument<'a>>>,
}

pub struct Program<'a> {
    pub declarations: Vec<Declaration<'a>>,
    pub left: Expr<'a>,
    pub right: Expr<'a>,
}

pub fn parse(text: &str) -> Result<Program<'_>> {
    let mut statements = text.split('!').next().unwrap_or_default().split(';').filter(|it| !it.trim().is_empty());
    let mut last = Parser::new(statements.next_back().unwrap_or_default());
    let declarations = statements.map(|text| Parser::new(text).declaration()).collect::<Result<_>>()?;
    if !last.text.contains('=') {
        return Err(
            Error::invalid("this is no assignment").with_help("write one as Fortran does: \"a(2:n) = a(1:n-1)\"")
        );
    }
    let left = last.operand()?;
    if let Kind::Apply(word, _) = left.kind
        && ["where", "forall", "if"].contains(&&*word.to_lowercase())
        && last.peek() != "="
    {
        return Err(
            Error::invalid(format!("`{word}` cannot be analysed")).with_help("give the assignment after it alone")
        );
    }
    last.expect("=")?;
    let right = last.expression()?;
    last.finish()?;
    Ok(Program { declarations, left, right })
}

fn is_word_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn word_length(text: &str) -> usize {
    text.find(|character| !is_word_part(character)).unwrap_or(text.len())
}

/// The length of a word between dots, such as `.and.`, at the start of `text`.
fn dotted_length(text: &str) -> Option<usize> {
    let (word, _) = text.strip_prefix('.')?.split_once('.')?;
    (!word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic())).then_some(word.len() + 2)
}

/// The length of a number such as `12_8` or `1.5e-3`, at the start of `text`.
fn number_length(text: &str) -> usize {
    let mut end = word_length(text);
    if text[end..].starts_with('.') && dotted_length(&text[end..]).is_none() {
        end += 1 + word_length(&text[end + 1..]);
    }
    if text[..end].ends_with(['e', 'E', 'd', 'D']) && !text[..end].contains('_') && text[end..].starts_with(['+', '-'])
    {
        end += 1 + word_length(&text[end + 1..]);
    }
    end
}

/// How tightly a binary operator binds.
fn precedence(token: &str) -> Option<usize> {
    match token {
        "**" => Some(3),
        "*" | "/" => Some(2),
        "+" | "-" => Some(1),
        "<" | "<=" | ">" | ">=" | "==" | "/=" | "//" => Some(0),
        _ => dotted_length(token).map(|_| 0),
    }
}

struct Parser<'a> {
    text: &'a str,
    /// The end of the last token taken.
    position: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Parser<'a> {
        Parser { text, position: 0, depth: 0 }
    }

    /// What is still to be read. The `&` that continues a line counts as a blank.
    fn rest(&self) -> &'a str {
        self.text[self.position..].trim_start_matches(|character: char| character.is_whitespace() || character == '&')
    }

    /// The next token, which is empty at the end.
    fn peek(&self) -> &'a str {
        let rest = self.rest();
        let length = match rest.as_bytes() {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number_length(rest),
            [first, ..] if first.is_ascii_alphabetic() => word_length(rest),
            [b'<' | b'>' | b'=' | b'/', b'=', ..] | [b'*', b'*', ..] | [b'/', b'/', ..] => 2,
            _ => dotted_length(rest).or(rest.chars().next().map(char::len_utf8)).unwrap_or(0),
        };
        &rest[..length]
    }

    fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.position = self.text.len() - self.rest().len() + token.len();
        token
    }

    fn accept(&mut self, token: &str) -> bool {
        self.peek().eq_ignore_ascii_case(token) && !self.take().is_empty()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.accept(token) { Ok(()) } else { Err(self.missing(&format!("`{token}`"))) }
    }

    fn finish(&self) -> Result<()> {
        if self.peek().is_empty() { Ok(()) } else { Err(self.missing("the end of the statement")) }
    }

    fn missing(&self, expected: &str) -> Error {
        let before = self.text[..self.position].trim();
        let shown = before.char_indices().rev().nth(40).map_or(before, |(start, _)| &before[start..]);
        let place = if before.is_empty() { "at the start".into() } else { format!("after `{shown}`") };
        match self.peek() {
            "" => Error::invalid(format!("expected {expected} {place}")),
            "%" => {
                Error::invalid(format!("the component {place} cannot be analysed")).with_help("give it a plain name")
            }
            "[" if !before.ends_with(is_word_part) => {
                Error::invalid(format!("the array constructor {place} cannot be analysed"))
                    .with_help("give it a name, as in `b(1:3)`")
            }
            "[" => Error::invalid(format!("expected {expected} {place}, but found `[`"))
                .with_help("Fortran writes subscripts as `a(1:n)`"),
            found => Error::invalid(format!("expected {expected} {place}, but found `{}`", found.escape_debug())),
        }
    }

    /// The text from `rest`, which was still to be read at some time, to the last token taken.
    fn since(&self, rest: &str) -> &'a str {
        &self.text[self.text.len() - rest.len()..self.position]
    }

    fn expression(&mut self) -> Result<Expr<'a>> {
        self.chain(0)
    }

    fn chain(&mut self, level: usize) -> Result<Expr<'a>> {
        let start = self.rest();
        let tighter = |parser: &mut Self| if level < 3 { parser.chain(level + 1) } else { parser.operand() };
        let first = tighter(self)?;
        let mut rest = Vec::new();
        while precedence(self.peek()) == Some(level) {
            rest.push((self.take(), tighter(self)?));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            Expr { text: self.since(start), kind: Kind::Chain(first.into(), rest) }
        })
    }

    fn operand(&mut self) -> Result<Expr<'a>> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Error::too_large(format!("the assignment nests more than {DEEPEST} deep")));
        }
        let (start, token) = (self.rest(), self.peek());
        let kind = if self.accept("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            Kind::Unary("+", inner.into())
        } else if self.accept("-") || self.accept("+") || self.accept(".not.") {
            Kind::Unary(token, self.chain(3)?.into())
        } else if self.accept(".true.") || self.accept(".false.") {
            Kind::Constant
        } else if token.trim_start_matches('.').starts_with(|first: char| first.is_ascii_digit()) {
            self.take().split('_').next().unwrap_or_default().parse().map_or(Kind::Constant, Kind::Integer)
        } else if token.starts_with(|first: char| first.is_ascii_alphabetic()) {
            self.take();
            if self.peek() == "(" { Kind::Apply(token, self.arguments()?) } else { Kind::Name(token) }
        } else {
            return Err(self.missing("a name or a number"));
        };
        self.depth -= 1;
        Ok(Expr { text: self.since(start), kind })
    }

    fn arguments(&mut self) -> Result<Vec<Argument<'a>>> {
        self.expect("(")?;
        let mut arguments = Vec::new();
        while !self.accept(")") {
            if !arguments.is_empty() && !self.accept(",") {
                return Err(self.missing("`,` or `)`"));
            }
            arguments.push(self.argument()?);
        }
        Ok(arguments)
    }

    fn argument(&mut self) -> Result<Argument<'a>> {
        // These keywords name an argument that stands in its usual place anyway.
        let before = self.position;
        if !((self.accept("dim") || self.accept("kind")) && self.accept("=")) {
            self.position = before;
        }
        let first = self.bound()?;
        if !self.accept(":") {
            return first.map(Argument::Single).ok_or_else(|| self.missing("a subscript"));
        }
        let limit = self.bound()?;
        let step = if self.accept(":") { Some(self.expression()?) } else { None };
        Ok(Argument::Triplet([first, limit, step]))
    }

    fn bound(&mut self) -> Result<Option<Expr<'a>>> {
        match self.peek() {
            ":" | "," | ")" | "" => Ok(None),
            "*" => Ok(Some(Expr { text: self.take(), kind: Kind::Constant })),
            _ => self.expression().map(Some),
        }
    }

    fn declaration(&mut self) -> Result<Declaration<'a>> {
        let is_integer = self.peek().eq_ignore_ascii_case("integer");
        if !TYPES.iter().any(|name| self.accept(name)) {
            let help = "only declarations, such as `real a(0:n);`, may come before the one assignment";
            return Err(
                Error::invalid(format!("`{}` is no declaration", self.text.trim().escape_debug())).with_help(help)
            );
        }
        self.accept("precision");
        if self.accept("*") {
            self.take();
        }
        self.skip_selector()?;
        let (mut dimensions, mut is_constant) = (None, false);
        while self.accept(",") {
            match &*self.take().to_lowercase() {
                "dimension" => dimensions = Some(self.arguments()?),
                "parameter" => is_constant = is_integer,
                "pointer" => return Err(Error::invalid("a pointer may share storage with an array of another name")),
                _ => self.skip_selector()?,
            }
        }
        if self.accept(":") {
            self.expect(":")?;
        }
        let mut entities = Vec::new();
        while entities.is_empty() || self.accept(",") {
            let entity = self.operand()?;
            let value = if self.accept("=") { Some(self.expression()?) } else { None };
            entities.push((entity, value.filter(|_| is_constant)));
        }
        self.finish()?;
        Ok(Declaration { entities, dimensions })
    }

    /// Passes over what stands in parentheses after a type or an attribute.
    fn skip_selector(&mut self) -> Result<()> {
        let mut open = usize::from(self.accept("("));
        while open > 0 {
            match self.take() {
                "(" => open += 1,
                ")" => open -= 1,
                "" => return Err(self.missing("`)`")),
                _ => {}
            }
        }
        Ok(())
    }
}
