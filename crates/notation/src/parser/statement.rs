//! Builds statements, and the parts of programs that hold them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::builder::{Builder, Parsed, after_keyword, optional, required};
use crate::grammar::{Pair, Pairs, Rule};
use crate::syntax::{ExprKind, Generator, Problem, Statement, StatementKind, Symbol};
use crate::words::is_keyword;

impl Builder<'_> {
    pub fn statement(&mut self, pair: Pair) -> Parsed<Statement> {
        let span = self.span(&pair);
        let parts = &mut pair.clone().into_inner();
        let kind = match pair.as_rule() {
            Rule::assignment => StatementKind::Assign {
                name: self.new_name(required(parts))?,
                value: self.expression(required(parts))?,
            },
            Rule::definition => self.definition(parts)?,
            Rule::print => StatementKind::Print(self.expression(after_keyword(parts))?),
            Rule::assert => StatementKind::Assert(self.expression(after_keyword(parts))?),
            Rule::write => StatementKind::Write {
                path: self.symbol(&after_keyword(parts)),
                value: self.expression(required(parts))?,
            },
            Rule::source => StatementKind::Source(self.symbol(&after_keyword(parts))),
            Rule::for_loop => StatementKind::For {
                variable: self.new_name(after_keyword(parts))?,
                items: self.expression(after_keyword(parts))?,
                body: self.body(after_keyword(parts))?,
            },
            Rule::while_loop if is_complete(&pair) => StatementKind::While {
                condition: self.expression(after_keyword(parts))?,
                body: self.body(after_keyword(parts))?,
            },
            Rule::expression => StatementKind::Expression(self.expression(pair)?),
            _ => StatementKind::Expression(self.run([pair], span)?),
        };
        Ok(Statement { kind, span })
    }

    fn definition(&mut self, parts: &mut Pairs) -> Parsed<StatementKind> {
        let name = self.new_name(required(parts))?;
        let names = std::iter::from_fn(|| optional(parts, Rule::name));
        let parameters: Arc<[Symbol]> = names.map(|name| self.new_name(name)).collect::<Parsed<_>>()?;
        let mut seen = FxHashSet::default();
        if let Some(twin) = parameters.iter().find(|parameter| !seen.insert(&parameter.text)) {
            return Err(Problem::new(twin.span, format!("the parameter `{}` is listed twice", twin.text)));
        }
        Ok(StatementKind::Define { name, parameters, body: self.expression(required(parts))? })
    }

    /// A name that is about to get a value.
    fn new_name(&self, pair: Pair) -> Parsed<Symbol> {
        let name = self.symbol(&pair);
        if is_keyword(&name.text) || ["true", "false"].iter().any(|word| name.text.eq_ignore_ascii_case(word)) {
            return Err(Problem::new(name.span, format!("`{}` is a keyword, so it cannot name a variable", name.text)));
        }
        Ok(name)
    }

    fn body(&mut self, pair: Pair) -> Parsed<Vec<Statement>> {
        self.nested(self.span(&pair), |builder| pair.into_inner().map(|inner| builder.statement(inner)).collect())
    }

    pub fn choice(&mut self, parts: &mut Pairs) -> Parsed<ExprKind> {
        let condition = self.expression(after_keyword(parts))?;
        let then = self.body(after_keyword(parts))?;
        let otherwise = optional(parts, Rule::ELSE).map(|_| self.body(required(parts))).transpose()?;
        Ok(ExprKind::If { condition, then, otherwise: otherwise.unwrap_or_default() })
    }

    pub fn block(&mut self, parts: &mut Pairs) -> Parsed<ExprKind> {
        let inside = after_keyword(parts);
        Ok(ExprKind::Block(if inside.as_rule() == Rule::body {
            self.body(inside)?
        } else {
            vec![self.statement(inside)?]
        }))
    }

    pub fn generator(&mut self, pair: Pair) -> Parsed<Generator> {
        let parts = &mut pair.into_inner();
        let variable = self.new_name(after_keyword(parts))?;
        Ok(Generator {
            variable,
            items: self.expression(after_keyword(parts))?,
            filters: self.clauses(parts, Rule::IF)?,
        })
    }
}

/// Whether an `if`, a `while` or a `do` has its `end`. Without one it is a variable.
pub fn is_complete(pair: &Pair) -> bool {
    pair.clone().into_inner().next_back().is_some_and(|last| last.as_rule() == Rule::END)
}
