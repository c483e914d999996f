//! What can be told of tokens that are not parsed: those of a skipped branch, and those that the grammar rejects.

use super::token::{Token, after_bracket, keyword};

const STARTS_OF_STATEMENTS: [&str; 13] =
    ["if", "else", "for", "while", "do", "switch", "case", "default", "return", "goto", "break", "continue", "sizeof"];

pub fn has_matching_brackets(tokens: &[Token]) -> bool {
    let deeper = |depth: i32, token: &Token| Some(depth + token.nesting()).filter(|&depth| depth >= 0);
    tokens.iter().try_fold(0, deeper) == Some(0)
}

/// Whether they are whole statements or declarations, as far as brackets and the last token show.
pub fn are_whole(tokens: &[Token]) -> bool {
    has_matching_brackets(tokens)
        && tokens.first().is_none_or(|first| !first.is("else"))
        && tokens.last().is_none_or(|last| last.is_any(&[";", "}"]))
}

/// The positions of the names that they may declare in their outermost scope.
pub fn declared_names(tokens: &[Token]) -> Vec<usize> {
    let (mut names, mut at) = (Vec::new(), 0);
    // Of the statement that `at` is in.
    let (mut declares, mut has_enum, mut is_in_initializer) = (may_be_declaration(tokens), false, false);
    while let Some(token) = tokens.get(at) {
        let (before, next) = (at.checked_sub(1).map(|before| &tokens[before]), tokens.get(at + 1));
        let follows_name = before.is_some_and(|it| it.is(")") || it.is_word() && keyword(&it.text).is_none());
        let opens_declarator = token.is("(") && (!follows_name || next.is_some_and(|next| next.is("*")));
        let is_entered = declares && !is_in_initializer && (opens_declarator || token.is("{") && has_enum);
        let end = if token.nesting() > 0 && !is_entered { after_bracket(tokens, at) } else { at + 1 };
        let is_type = next.is_some_and(|next| {
            next.is("*") || next.is_word() && !matches!(keyword(&next.text), Some("asm" | "__attribute__"))
        });
        if declares && !is_in_initializer && token.is_word() && keyword(&token.text).is_none() && !is_type {
            names.push(at);
        }
        has_enum |= token.is("enum");
        is_in_initializer = token.is("=") || is_in_initializer && !token.is_any(&[",", "}"]);
        let is_body = token.is("{") && !is_entered && (!declares || before.is_some_and(|it| it.is_any(&[")", ";"])));
        if token.is(";") || is_body {
            (declares, has_enum, is_in_initializer) = (may_be_declaration(&tokens[end..]), false, false);
        }
        at = end;
    }
    names
}

fn may_be_declaration(tokens: &[Token]) -> bool {
    match tokens {
        [first, ..] if first.is_any(&STARTS_OF_STATEMENTS) => false,
        [first, ..] if first.is("[") || keyword(&first.text).is_some() => true,
        // `real (*rows)[8]`, or `ALIGNED(64) double x`.
        [first, open, inside, ..] if first.is_word() && open.is("(") => {
            inside.is("*") || tokens.get(after_bracket(tokens, 1)).is_some_and(|it| it.is_word() || it.is("{"))
        }
        [first, second, ..] => first.is_word() && (second.is_word() || second.is("*")),
        _ => false,
    }
}
