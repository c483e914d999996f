//! Brings a script from the first format of `:save` up to date, so that it means what it meant.
//!
//! In that format, the binary operators in a function went strictly from left to right. The migration says so with
//! parentheses, and changes no line's number.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use zpoly_notation::precedence::{Level, level};
use zpoly_notation::syntax::{Expr, ExprKind, Source, Span, Statement, StatementKind, Symbol};
use zpoly_notation::{Scanner, is_unfinished, parse_statement, resolve};
use zpoly_sets::sorting::Sorting;

use super::chain::is_comparison;
use super::operators::rows;
use super::stored::{NO_RATIONAL_MAP, NO_RATIONAL_SET};

/// How a script in the first format starts.
pub const FIRST_HEADING: &str = "# Written by `:save` in zpoly, with the checksum ";

/// That format wrote every empty rational value in a made-up space, which it would now keep.
const EMPTY_RATIONALS: [(&str, &str); 2] =
    [("{ rat: [] : false }", NO_RATIONAL_SET), ("{ rat: [] -> [] : false }", NO_RATIONAL_MAP)];

/// Reads a script. One in the first format comes out migrated, statement by statement, and any other as it is.
pub struct Migrating<'r> {
    input: BufReader<&'r mut dyn Read>,
    /// Unknown until the heading has been read.
    is_first_format: Option<bool>,
    ready: VecDeque<u8>,
}

impl<'r> Migrating<'r> {
    pub fn new(input: &'r mut dyn Read) -> Migrating<'r> {
        Migrating { input: BufReader::new(input), is_first_format: None, ready: VecDeque::new() }
    }

    /// Reads as far as the input agrees with the heading. That is a comment, so no statement has to wait for it.
    fn starts_with_heading(&mut self) -> io::Result<bool> {
        for byte in FIRST_HEADING.bytes() {
            if self.input.fill_buf()?.first() != Some(&byte) {
                return Ok(false);
            }
            self.input.consume(1);
            self.ready.push_back(byte);
        }
        let mut checksum = Vec::new();
        self.input.read_until(b'\n', &mut checksum)?;
        self.ready.extend(checksum);
        Ok(true)
    }

    /// Reads lines until they end a statement, or the input.
    fn next_statement(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        while self.input.read_until(b'\n', &mut bytes)? > 0 {
            if bytes.trim_ascii_end().ends_with(b";") && !is_unfinished(&String::from_utf8_lossy(&bytes)) {
                break;
            }
        }
        Ok(String::from_utf8_lossy(&bytes).into())
    }
}

impl Read for Migrating<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_first_format.is_none() {
            self.is_first_format = Some(self.starts_with_heading()?);
            // The end of an input is read only once, as a terminal would wait for more.
            if self.ready.is_empty() && self.input.buffer().is_empty() {
                return Ok(0);
            }
        }
        if self.ready.is_empty() && self.is_first_format == Some(true) {
            self.ready = migrated(&self.next_statement()?).into_bytes().into();
        } else if self.ready.is_empty() {
            return self.input.read(buffer);
        }
        self.ready.read(buffer)
    }
}

/// A statement that cannot be parsed stays as it is, and gets its error when it runs.
pub fn migrated(script: &str) -> String {
    let (mut scanner, mut edits) = (Scanner::over(script), Vec::new());
    for tree in std::iter::from_fn(|| scanner.next_statement()).filter_map(|text| parse_statement(&text).ok()) {
        let is_function = matches!(tree.statement.kind, StatementKind::Define { .. });
        Migration { source: &tree.source, is_function, locals: Vec::new(), edits: &mut edits }
            .statement(&tree.statement);
    }
    edits.order_by_key(|(span, _)| (span.start, span.end));
    let (mut text, mut copied) = (String::new(), 0);
    for (span, replacement) in edits {
        text.extend([&script[copied..span.start], replacement]);
        copied = span.end;
    }
    text + &script[copied..]
}

struct Migration<'a> {
    source: &'a Source,
    /// Outside functions, `:save` wrote no operators whose order matters. Any there were added later.
    is_function: bool,
    /// The variables of the function, so far.
    locals: Vec<Symbol>,
    /// Each replaces the text at its span. Those at one place keep their order.
    edits: &'a mut Vec<(Span, &'static str)>,
}

impl Migration<'_> {
    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Assign { name, value } => {
                self.expression(value);
                self.locals.push(name.clone());
            }
            StatementKind::Define { parameters, body, .. } => {
                self.locals.extend_from_slice(parameters);
                self.expression(body);
            }
            StatementKind::Expression(value)
            | StatementKind::Print(value)
            | StatementKind::Assert(value)
            | StatementKind::Write { value, .. } => self.expression(value),
            StatementKind::For { items: head, body, .. } | StatementKind::While { condition: head, body } => {
                self.expression(head);
                self.statements(body);
            }
            StatementKind::Source(_) => {}
        }
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn expressions<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|expr| self.expression(expr));
    }

    fn resolved(&self, expr: &Expr) -> Option<Expr> {
        let is_named = |word: &str| self.locals.iter().any(|name| &*name.text == word);
        let is_operator = |word: &str| !rows(word).is_empty() || matches!(word, "explain" | "not" | "where" | "why");
        resolve(expr, self.source, &|word| is_named(word) || !is_operator(word)).ok()
    }

    fn expression(&mut self, expr: &Expr) {
        let Some(expr) = self.resolved(expr) else { return };
        match &*expr.kind {
            ExprKind::Chain { first, rest } => self.chain(first, rest),
            ExprKind::Prefix { operator, operand, .. } if &*operator.text == "where" => self.condition(operand),
            ExprKind::Prefix { operand, .. } | ExprKind::Closure { base: operand, .. } => self.expression(operand),
            ExprKind::List(items) | ExprKind::And(items) | ExprKind::Or(items) => self.expressions(items),
            ExprKind::Call { callee, arguments } => self.expressions([callee].into_iter().chain(arguments)),
            ExprKind::Power { base: first, exponent: second }
            | ExprKind::Index { list: first, index: second }
            | ExprKind::Range { first, last: second } => self.expressions([first, second]),
            ExprKind::Flow { last, any, before, under } => {
                self.expressions(last.iter().chain(any).chain([before, under]))
            }
            ExprKind::Schedule { domain, respecting, minimizing } => {
                self.expressions([domain].into_iter().chain(respecting).chain(minimizing));
            }
            ExprKind::Codegen { input, using, assuming } => {
                self.expressions([input].into_iter().chain(using).chain(assuming));
            }
            ExprKind::If { condition, then, otherwise } => {
                self.expression(condition);
                self.statements(then);
                self.statements(otherwise);
            }
            ExprKind::Block(statements) => self.block(statements, expr.span),
            ExprKind::Comprehension { item, generators } => {
                self.expression(item);
                self.expressions(generators.iter().flat_map(|it| [&it.items].into_iter().chain(&it.filters)));
            }
            ExprKind::Literal(_) if !self.is_function => self.literal(expr.span),
            _ => {}
        }
    }

    /// Puts parentheses around what comes before each operator that would now bind tighter than an earlier one.
    fn chain(&mut self, first: &Expr, rest: &[(Symbol, Expr)]) {
        let (mut previous, mut end) = (None, first.span.end);
        self.expression(first);
        for (operator, operand) in rest {
            let own = level(&operator.text).unwrap_or(Level::Sum);
            if self.is_function && previous.is_some_and(|previous| previous < own) {
                self.edits.push((Span::new(first.span.start, first.span.start), "("));
                self.edits.push((Span::new(end, end), ")"));
            }
            self.expression(operand);
            (previous, end) = (Some(own), operand.span.end);
        }
    }

    /// Under `where`, each side of a comparison has always been worked out first.
    fn condition(&mut self, test: &Expr) {
        let Some(test) = self.resolved(test) else { return };
        match &*test.kind {
            ExprKind::And(parts) | ExprKind::Or(parts) => parts.iter().for_each(|part| self.condition(part)),
            ExprKind::Chain { first, rest } => {
                let (left_side, others) =
                    rest.split_at(rest.iter().position(|(sign, _)| is_comparison(sign)).unwrap_or(rest.len()));
                self.chain(first, left_side);
                for side in others.chunk_by(|_, (next, _)| !is_comparison(next)) {
                    self.chain(&side[0].1, &side[1..]);
                }
            }
            _ => {}
        }
    }

    /// A block that starts with `(` can hold no `;`. If it now would, it gets a first statement that does nothing.
    fn block(&mut self, statements: &[Statement], span: Span) {
        let known = self.edits.len();
        self.statements(statements);
        let Some(first) = statements.first().map(|statement| statement.span) else { return };
        if self.edits[known..].iter().any(|(edited, text)| edited.start == first.start && *text == "(")
            && self.source.slice(Span::new(first.end, span.end)).contains(';')
        {
            self.edits.insert(known, (Span::new(first.start, first.start), "0; "));
        }
    }

    fn literal(&mut self, span: Span) {
        let text = self.source.slice(span);
        for (old, new) in EMPTY_RATIONALS {
            if let Some(start) = text.find(old).map(|index| span.start + index) {
                self.edits.push((Span::new(start, start + old.len()), new));
            }
        }
    }
}
