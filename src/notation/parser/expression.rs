//! Parses the calculator's expressions.
//!
//! Binary operators have no precedence. A postfix binds tightest, then a prefix. A word that iscc
//! does not reserve is an operator only where iscc could not read it as a variable.

use super::tokens::{Kind, Rule};
use super::{Parsed, Parser};
use crate::notation::scanner::missing_semicolon;
use crate::notation::syntax::{Expr, ExprKind, Flow, Problem, Span, Word, Yaml, YamlKind};
use crate::notation::words::{INFIX_WORDS, closest, is_keyword, joins_operands};

const PARENTHESES: Kind = Kind::Open(Rule::parentheses);

impl<'a> Parser<'a, '_> {
    pub fn expression(&mut self) -> Parsed<Expr<'a>> {
        let first = self.operand()?;
        let mut rest = Vec::new();
        while let Some(operator) = self.binary_operator()? {
            rest.push((operator, self.operand()?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(Expr { span: self.since(first.span), kind: ExprKind::Chain { first: Box::new(first), rest } })
    }

    fn binary_operator(&mut self) -> Parsed<Option<Word<'a>>> {
        let is_operator = match self.kind() {
            Kind::Operator => self.text() != ":=" && self.text().is_ascii(),
            Kind::Name => INFIX_WORDS.contains(&self.text()),
            _ => false,
        };
        if !is_operator {
            return Ok(None);
        }
        let before = *self.token_at(self.index - 1);
        let Word { text, span } = self.word();
        let text = match text {
            "->" if self.eat_text("*") => "->*",
            "->" if self.eat_text("-") => "->-",
            "." if before.kind == Kind::Integer && self.kind() == Kind::Integer => {
                return Err(Problem::new(before.span.to(self.span()), "numbers have no decimal point"));
            }
            _ => text,
        };
        Ok(Some(Word { text, span: self.since(span) }))
    }

    fn operand(&mut self) -> Parsed<Expr<'a>> {
        self.nested(|parser| {
            let start = parser.span();
            match parser.prefix_form()? {
                Some(kind) => Ok(Expr { kind, span: parser.since(start) }),
                None => parser.primary().and_then(|primary| parser.postfixes(primary)),
            }
        })
    }

    /// Reads an operand that starts with an operator, if one comes next.
    fn prefix_form(&mut self) -> Parsed<Option<ExprKind<'a>>> {
        let word = self.text();
        let takes_rest = match word {
            "last" | "any" => return self.flow().map(Some),
            "schedule" => return self.schedule().map(Some),
            "print" | "assert" | "write" | "source" | "codegen" => {
                return Err(Problem::new(self.span(), format!("`{word}` starts a statement, and has no value")));
            }
            "read" => return Ok(None),
            "typeof" | "vertices" => true,
            "why" | "table" | "plot" if self.starts_operand(self.index + 1) && !(self.is_variable)(word) => true,
            "-" if self.token_at(self.index + 1).kind != Kind::Integer => false,
            _ if self.kind() == Kind::Name && is_keyword(word) && !joins_operands(word) => false,
            _ if matches!(self.kind(), Kind::Name | Kind::Not) && self.is_prefix_word() => {
                matches!(word, "why" | "table" | "plot")
            }
            _ => return Ok(None),
        };
        let operator = self.word();
        let has_path =
            self.kind() == Kind::String && !is_keyword(word) && self.follows_as_operand(word, self.index + 1, true);
        let path = has_path.then(|| self.string());
        let operand = if takes_rest { self.expression()? } else { self.operand()? };
        Ok(Some(ExprKind::Prefix { operator, path, operand: Box::new(operand) }))
    }

    /// Whether the next token, a word that is not reserved, is a prefix operator.
    fn is_prefix_word(&self) -> bool {
        let (word, index) = (self.text(), self.index + 1);
        let next = self.token_at(index);
        let gap = self.source(Span::new(self.span().end, next.span.start));
        if next.kind == PARENTHESES {
            // `empty (M^-1)(S)` is a prefix form, and `reads(P)(S)` a call that is then applied.
            return !gap.is_empty() && self.is_postfix(next.after) && !self.is_list(index) && !(self.is_variable)(word);
        }
        let forgot_semicolon = || gap.contains('\n') && (self.is_variable)(word);
        self.follows_as_operand(word, index, false) && !forgot_semicolon()
    }

    /// Whether the token at `index` starts an operand of `word`, as opposed to joining two.
    fn follows_as_operand(&self, word: &str, index: usize, is_operator: bool) -> bool {
        let next = self.text_at(index);
        let is_variable = || !is_operator && (self.is_variable)(word);
        if matches!(next, "last" | "any" | "and" | "or") {
            return !is_variable();
        }
        if !joins_operands(next) {
            return self.starts_operand(index);
        }
        let is_infix = is_keyword(next) || self.starts_operand(index + 1);
        !is_infix || self.is_list(index + 1) || !is_variable() && (self.is_variable)(next)
    }

    fn starts_operand(&self, index: usize) -> bool {
        !matches!(self.token_at(index).kind, Kind::Operator | Kind::Comma | Kind::Close | Kind::Open(Rule::index))
    }

    fn is_postfix(&self, index: usize) -> bool {
        matches!(self.token_at(index).kind, PARENTHESES | Kind::Open(Rule::index)) || self.text_at(index) == "^"
    }

    /// Whether the token at `index` opens parentheses with a comma in them.
    fn is_list(&self, index: usize) -> bool {
        self.token_at(index).kind == PARENTHESES
            && self.siblings(index + 1).any(|i| self.token_at(i).kind == Kind::Comma)
    }

    fn flow(&mut self) -> Parsed<ExprKind<'a>> {
        let (mut last, mut any) = (None, None);
        loop {
            let sources = match self.text() {
                "last" if last.is_none() => &mut last,
                "any" if any.is_none() => &mut any,
                _ => break,
            };
            self.advance();
            *sources = Some(self.operand()?);
        }
        let mut clause = |word: &str| {
            if self.eat_text(word) {
                return self.operand();
            }
            let help = "write `last WRITES before READS under SCHEDULE`, with parentheses around any binary operator";
            Err(self.expected(&format!("`{word}`")).with_help(help))
        };
        let (before, under) = (clause("before")?, clause("under")?);
        Ok(ExprKind::Flow(Box::new(Flow { last, any, before, under })))
    }

    fn schedule(&mut self) -> Parsed<ExprKind<'a>> {
        self.advance();
        let domain = Box::new(self.operand()?);
        let (mut respecting, mut minimizing) = (Vec::new(), Vec::new());
        loop {
            let clauses = match self.text() {
                "respecting" => &mut respecting,
                "minimizing" => &mut minimizing,
                _ => return Ok(ExprKind::Schedule { domain, respecting, minimizing }),
            };
            self.advance();
            clauses.push(self.operand()?);
        }
    }

    fn primary(&mut self) -> Parsed<Expr<'a>> {
        let start = self.span();
        let word = self.text();
        let kind = match self.kind() {
            Kind::Integer => ExprKind::Integer(self.constant()?),
            Kind::Operator if self.token_at(self.index + 1).kind == Kind::Integer && self.eat_text("-") => {
                ExprKind::Integer(-self.constant()?)
            }
            Kind::Boolean(value) => {
                self.advance();
                ExprKind::Boolean(value)
            }
            Kind::String => ExprKind::String(self.string().text),
            Kind::Matrix => ExprKind::Matrix(self.word()),
            Kind::Open(Rule::literal) => ExprKind::Literal(Box::new(self.literal()?)),
            Kind::Open(Rule::mapping) => ExprKind::Tree(self.yaml()),
            PARENTHESES => match self.arguments()? {
                mut items if items.len() == 1 && self.text_at(self.index - 2) != "," => items.swap_remove(0).kind,
                items => ExprKind::List(items),
            },
            Kind::Open(Rule::index) => {
                let problem = Problem::new(start, "a tuple cannot stand outside a literal");
                return Err(problem.with_help(format!("write `{{ {} }}`", self.source(start))));
            }
            Kind::Name if self.eat_text("read") => ExprKind::Read(self.path()?),
            Kind::Name if is_keyword(word) && !self.is_list(self.index + 1) => return Err(self.expected("an operand")),
            kind if kind == Kind::Result || self.is_word_at(self.index) => ExprKind::Name(self.word().text),
            _ => return Err(self.expected("an operand")),
        };
        Ok(Expr { kind, span: self.since(start) })
    }

    /// Reads `(a, b, ...)`, which may end in a comma.
    fn arguments(&mut self) -> Parsed<Vec<Expr<'a>>> {
        self.advance();
        let mut items = Vec::new();
        while !self.eat(Kind::Close) {
            items.push(self.expression()?);
            if self.kind() != Kind::Close && !self.eat(Kind::Comma) {
                return Err(self.missing_operator());
            }
        }
        Ok(items)
    }

    fn postfixes(&mut self, mut operand: Expr<'a>) -> Parsed<Expr<'a>> {
        while self.is_postfix(self.index) {
            let start = operand.span;
            let base = Box::new(operand);
            let kind = if self.kind() == PARENTHESES {
                ExprKind::Call { callee: base, arguments: self.arguments()? }
            } else if self.eat(Kind::Open(Rule::index)) {
                let index = self.integer()?;
                self.advance();
                ExprKind::Index { list: base, index }
            } else if self.eat_text("^") && self.eat_text("+") {
                ExprKind::Closure(base)
            } else {
                ExprKind::Power { base, exponent: Box::new(self.exponent()?) }
            };
            operand = Expr { kind, span: self.since(start) };
            self.descend()?;
        }
        Ok(operand)
    }

    fn exponent(&mut self) -> Parsed<Expr<'a>> {
        let is_negative = self.text() == "-" && self.token_at(self.index + 1).kind == Kind::Integer;
        if is_negative || matches!(self.kind(), Kind::Integer | Kind::Name | PARENTHESES) {
            return self.primary();
        }
        Err(self.expected("an exponent").with_help("write `M^2`, `M^-1` for the inverse, or `M^+` for the closure"))
    }

    fn yaml(&mut self) -> Yaml<'a> {
        let span = self.span();
        let kind = if self.eat(Kind::Open(Rule::mapping)) {
            YamlKind::Mapping(std::iter::from_fn(|| (!self.eat(Kind::Close)).then(|| self.entry())).collect())
        } else if self.eat(Kind::Open(Rule::sequence)) {
            YamlKind::Sequence(std::iter::from_fn(|| (!self.eat(Kind::Close)).then(|| self.yaml())).collect())
        } else {
            let Word { text, span } = self.scalar();
            return Yaml { kind: YamlKind::Scalar(text), span };
        };
        Yaml { kind, span }
    }

    /// Reads a key and its value. The value is empty in `{ leaf }`.
    fn entry(&mut self) -> (Word<'a>, Yaml<'a>) {
        let key = self.scalar();
        let nothing = Yaml { kind: YamlKind::Scalar(""), span: key.span };
        (key, if self.kind() == Kind::Close { nothing } else { self.yaml() })
    }

    fn scalar(&mut self) -> Word<'a> {
        if self.kind() != Kind::String {
            return self.word();
        }
        let Word { text, span } = self.string();
        Word { text, span: Span::new(span.start + 1, span.end - 1) }
    }

    /// Why the statement goes on after a complete expression.
    pub fn after_operand(&self) -> Problem {
        match self.text() {
            ":=" => Problem::new(self.span(), "`:=` needs a single name before it, at the start of a statement")
                .with_help("check for a missing `;`"),
            "," => Problem::new(self.span(), "a list needs parentheses around it"),
            word if joins_operands(word) || matches!(word, "last" | "any") && !self.gap().contains('\n') => {
                Problem::new(self.span(), format!("`{word}` cannot stand here"))
                    .with_help("the operands of `last`, `any` and `schedule` need parentheses around a binary operator")
            }
            _ if self.gap().contains('\n') => missing_semicolon(self.previous_span()),
            _ => self.missing_operator(),
        }
    }

    fn missing_operator(&self) -> Problem {
        let problem = self.expected("an operator");
        match (self.kind(), closest(self.text(), INFIX_WORDS.iter().copied())) {
            (_, Some(word)) => problem.with_help(format!("did you mean `{word}`?")),
            (Kind::And, _) => problem.with_help("`*` intersects sets and is the \"and\" of booleans"),
            (Kind::Or, _) => problem.with_help("`+` unites sets and is the \"or\" of booleans"),
            _ => problem.with_help("put an operator between two operands, and `;` between two statements"),
        }
    }
}
