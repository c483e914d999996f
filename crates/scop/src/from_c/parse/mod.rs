//! Tokens to a syntax tree, by the grammar in `c.pest`.

mod builder;
mod declarations;
mod expressions;
mod literals;
mod statements;
mod words;

use pest::Parser;
use zpoly_notation::interpret::Read;
use zpoly_sets::budget;

use super::affine::constant_value;
use super::syntax::Program;
use super::token::Token;
use builder::{Builder, Grammar, Rule};
use words::Words;

pub fn parse(tokens: Vec<Token>) -> Read<Program> {
    let words = Words::of(&tokens)?;
    let mut builder = Builder::new(Program { tokens, ..Program::default() }, &words);
    // One declaration or function at a time, so that the budget can end a long file.
    while let Some(item) = Grammar::parse(Rule::item, &words.text[builder.offset..]).ok().and_then(|mut it| it.next()) {
        budget::check()?;
        let length = item.as_span().end();
        match item.as_rule() {
            Rule::function => builder.function(item),
            Rule::declaration => _ = builder.declaration(item),
            _ => builder.note_unknown(&builder.tokens(&item)),
        }
        builder.offset += length;
    }
    Ok(builder.program)
}

/// Whether the condition of an `#if` is true; `None` if it is no constant.
pub fn condition_holds(tokens: Vec<Token>) -> Read<Option<bool>> {
    let words = Words::of(&tokens)?;
    let mut builder = Builder::new(Program { tokens, ..Program::default() }, &words);
    let node = Grammar::parse(Rule::condition, &words.text).ok().and_then(|mut nodes| nodes.next());
    let condition = node.map(|node| builder.expression(node));
    Ok(condition.and_then(|condition| constant_value(&builder.program, &condition)).map(|value| !value.is_zero()))
}
