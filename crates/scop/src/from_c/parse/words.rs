//! Turns tokens into the words that `c.pest` reads, and checks that they nest properly.

use rustc_hash::FxHashSet;
use zpoly_notation::ReadError;
use zpoly_notation::interpret::Read;
use zpoly_sets::budget;

use crate::from_c::token::{Kind, Token, keyword};

/// How deep brackets and statements may nest. Each `else if` counts as a level.
const DEEPEST_NESTING: usize = 256;

#[derive(Default)]
pub struct Words {
    pub text: String,
    /// Where the word of each token starts.
    starts: Vec<usize>,
}

impl Words {
    pub fn of(tokens: &[Token]) -> Read<Words> {
        check_nesting(tokens)?;
        // The names of types, and the same in order with the depth of the braces around each.
        let (mut words, mut types, mut scoped, mut depth) = (Words::default(), FxHashSet::default(), Vec::new(), 0);
        for (position, token) in tokens.iter().enumerate() {
            budget::check()?;
            depth += i32::from(token.is("{")) - i32::from(token.is("}"));
            while let Some((_, name)) = scoped.pop_if(|(own, _)| *own > depth) {
                types.remove(name);
            }
            if token.is("typedef") {
                let names = typedef_names(&tokens[position + 1..]).into_iter().filter(|name| types.insert(*name));
                scoped.extend(names.map(|name| (depth, name)));
            }
            words.starts.push(words.text.len());
            words.text += match token.kind {
                Kind::Word if types.contains(&*token.text) => "type",
                Kind::Word => keyword(&token.text).unwrap_or("name"),
                Kind::Number | Kind::Character => "number",
                Kind::String => "string",
                Kind::Punctuator => &token.text,
            };
            words.text.push(' ');
        }
        Ok(words)
    }

    /// The position of the token whose word starts at `offset`.
    pub fn token_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start < offset)
    }
}

/// The names that a `typedef` declares. `tokens` start after that keyword.
///
/// The grammar has to know them, since `(a) - b` is a cast if `a` is a type. Where this is wrong, as for a variable
/// that hides a type, the builder notices.
fn typedef_names(tokens: &[Token]) -> Vec<&str> {
    let (mut names, mut depth) = (Vec::new(), 0);
    for (position, pair) in tokens.windows(2).enumerate() {
        let (token, next) = (&pair[0], &pair[1]);
        depth += token.nesting();
        if depth < 0 || depth == 0 && (token.is(";") || token.is("typedef")) {
            break;
        }
        let is_pointer_in_parentheses =
            depth == 1 && position >= 2 && tokens[position - 2].is("(") && tokens[position - 1].is("*");
        let ends_name = [";", ",", "[", "(", ")", "__attribute__"].contains(&&*next.text);
        let is_name = token.kind == Kind::Word && keyword(&token.text).is_none();
        if is_name && ends_name && (depth == 0 || is_pointer_in_parentheses) {
            names.push(&*token.text);
        }
    }
    names
}

/// The bracket that `token` closes.
fn closed_by(token: &Token) -> Option<&'static str> {
    [("(", ")"), ("[", "]"), ("{", "}")].into_iter().find(|(_, close)| token.is(close)).map(|(open, _)| open)
}

/// Refuses brackets that do not match, and nesting so deep that a recursion over it could run out of stack.
fn check_nesting(tokens: &[Token]) -> Read<()> {
    // The open brackets, each with the depth before it. Statements without braces nest too, until their `;`.
    let mut open: Vec<(&Token, usize)> = Vec::new();
    let mut depth = 0;
    for (position, token) in tokens.iter().enumerate() {
        if token.nesting() > 0 {
            open.push((token, depth));
            depth += 1;
        } else if let Some(opener) = closed_by(token) {
            match open.pop() {
                Some((bracket, outer)) if bracket.is(opener) => depth = outer,
                Some((bracket, _)) if !bracket.is("{") => return Err(never_closed(bracket)),
                _ => return Err(token.place.error(format!("this `{}` closes nothing", token.text))),
            }
        } else if matches!(&*token.text, "if" | "for" | "while" | "do" | "switch" | "?") {
            depth += 1;
        }
        if (token.is(";") || token.is("}")) && !tokens.get(position + 1).is_some_and(|next| next.is("else")) {
            depth = open.last().map_or(0, |(_, outer)| outer + 1);
        }
        if depth > DEEPEST_NESTING {
            return Err(token
                .place
                .error(format!("brackets and statements are nested more than {DEEPEST_NESTING} deep")));
        }
    }
    open.pop().map_or(Ok(()), |(bracket, _)| Err(never_closed(bracket)))
}

fn never_closed(bracket: &Token) -> ReadError {
    bracket.place.error(format!("this `{}` is never closed", bracket.text))
}
