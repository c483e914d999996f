//! Runs `grammar.pest` on a statement, and turns what it finds into a syntax tree.
//!
//! Nothing here knows a variable, so a function's body can be parsed long before it runs. The `builder` has its rules
//! in `statement` and `expression` (the calculator), `literal` (pieces and tuples), and `term` with `product` and
//! `comparison`. `plain` takes the grammar's shortcuts apart, and `mistakes` has the messages for its error productions.

mod builder;
mod comparison;
mod expression;
mod literal;
mod mistakes;
mod plain;
mod product;
mod statement;
mod term;

use pest::Parser as _;

use super::grammar::{Grammar, Pairs, Rule};
use super::scanner::StatementText;
use super::syntax::{Problem, SyntaxTree};
use builder::{Builder, Parsed};

pub fn parse_statement(statement: &StatementText) -> Parsed<SyntaxTree> {
    match &statement.problem {
        Some(problem) => Err(problem.clone()),
        None => build(statement, run(Rule::input, statement)?),
    }
}

/// Parses the first statement of a file. If it starts with a literal, the rest does not count.
pub fn parse_first_literal(statement: &StatementText) -> Parsed<SyntaxTree> {
    let pairs = run(Rule::file, statement);
    let ignored = pairs.iter().flat_map(Pairs::clone).find(|pair| pair.as_rule() == Rule::ignored);
    let end = ignored.map_or(usize::MAX, |ignored| statement.span().start + ignored.as_span().start());
    match &statement.problem {
        Some(problem) if problem.span.start < end => Err(problem.clone()),
        _ => build(statement, pairs?),
    }
}

fn run(rule: Rule, statement: &StatementText) -> Parsed<Pairs<'_>> {
    // The grammar accepts any text, so only pest's guard against a stack overflow can fail.
    let pairs = Grammar::parse(rule, &statement.source.text).map_err(|_| Problem::too_deep(statement.span()))?;
    mistakes::first_mistake(&pairs, &statement.source).map_or(Ok(pairs), Err)
}

fn build(statement: &StatementText, mut pairs: Pairs) -> Parsed<SyntaxTree> {
    let mut builder = Builder::new(&statement.source);
    let built = builder.statement(builder::required(&mut pairs))?;
    Ok(SyntaxTree { statement: built, source: statement.source.clone(), warnings: builder.warnings })
}
