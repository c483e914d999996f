//! Tokens to a syntax tree, by the grammar in `c.pest`.

mod assumed;
mod builder;
mod conditions;
mod declarations;
mod expressions;
mod literals;
mod specifiers;
mod statements;
mod usages;
mod words;

use pest::Parser;
use rustc_hash::FxHashMap;
use zpoly_notation::interpret::Read;
use zpoly_sets::budget;

use super::program::{Program, Usage};
use super::syntax::{Stmt, StmtKind};
use super::token::{Kind, Token, after_bracket};
use builder::{Builder, Grammar, Node, Rule};
use words::Words;

/// Fills in `program`, which has its tokens. `marks` are the positions of each `#pragma scop` among those.
pub fn parse(program: Program, marks: &[usize]) -> Read<Program> {
    let words = Words::of(&program.tokens)?;
    let mut builder = Builder::new(program, &words);
    let (bare_start, mut bare) = (bare_start(&builder.program.tokens, marks), Vec::new());
    if bare_start.is_some() {
        builder.assumed = assumed::assumptions(&builder.program.tokens);
    }
    // One declaration or function at a time, so that the budget can end a long file.
    loop {
        budget::check()?;
        let first = words.token_at(builder.offset);
        let is_own = builder.program.tokens.get(first).is_some_and(|token| token.place.header.is_none());
        let rule = if bare_start.is_some() && is_own { Rule::bare_item } else { Rule::item };
        let Some(item) = Grammar::parse(rule, &words.text[builder.offset..]).ok().and_then(|mut it| it.next()) else {
            break;
        };
        // From the loops on, a declaration is one of a block.
        if bare_start.is_some_and(|start| first >= start) && builder.scopes.len() == 1 {
            builder.scopes.push(FxHashMap::default());
        }
        let (length, tokens) = (item.as_span().end(), builder.tokens(&item));
        if item.as_rule() == Rule::statement {
            bare.push(builder.statement(item));
        } else {
            builder.item(item);
            let kind = StmtKind::Refused("a function");
            bare.extend((!bare.is_empty()).then(|| Stmt { kind, tokens, labels: Vec::new() }));
        }
        builder.offset += length;
    }
    let mut program = builder.program;
    for (token, &variable) in &program.mentions {
        let declared = &mut program.variables[variable];
        declared.escapes |= !matches!(program.usages.get(token), Some(Usage::Read | Usage::Write));
    }
    for statement in &bare {
        // Whatever surrounds the nest may use what it declares.
        let StmtKind::Declaration(variables) = &statement.kind else { continue };
        variables.iter().for_each(|(it, _)| program.variables[*it].mentioned = Some(0..usize::MAX));
    }
    let tokens = bare.first().zip(bare.last()).map(|(first, last)| first.tokens.start..last.tokens.end);
    program.bare = tokens.map(|tokens| Stmt { kind: StmtKind::Block(bare), tokens, labels: Vec::new() });
    Ok(program)
}

/// The first `for` or mark that is outside all brackets, and so in no function.
fn bare_start(tokens: &[Token], marks: &[usize]) -> Option<usize> {
    let next = |&at: &usize| Some(if tokens.get(at)?.nesting() > 0 { after_bracket(tokens, at) } else { at + 1 });
    let is_start = |at: &usize| tokens.get(*at).is_some_and(|it| it.is("for") || marks.binary_search(at).is_ok());
    std::iter::successors(Some(0), next).find(is_start)
}

impl Builder<'_> {
    /// Something outside all functions.
    fn item(&mut self, item: Node) {
        let (tokens, assumed) = (self.tokens(&item), std::mem::take(&mut self.assumed));
        match item.as_rule() {
            Rule::function => self.function(item),
            Rule::old_function => self.old_function(item),
            Rule::declaration => _ = self.declaration(item),
            _ => self.misread = Some(tokens.start),
        }
        if self.misread.take().is_some() {
            self.note_unparsed(&tokens);
            self.program.unparsed.push(tokens);
        }
        self.assumed = assumed;
    }
}

/// Whether the condition of an `#if` is true; `None` if it is no constant.
pub fn condition_holds(mut tokens: Vec<Token>) -> Read<Option<bool>> {
    for number in tokens.iter_mut().filter(|token| token.kind == Kind::Number) {
        *number = number.replaced(Kind::Number, &format!("{}l", number.text));
    }
    let words = Words::of(&tokens)?;
    let mut builder = Builder::new(Program { tokens, ..Program::default() }, &words);
    let node = Grammar::parse(Rule::condition, &words.text).ok().and_then(|mut nodes| nodes.next());
    Ok(node.and_then(|node| conditions::holds(&builder.full_expression(node))))
}
