//! The messages for the grammar's error productions. Each says what was expected, and the tokens around it often tell
//! what was meant.

use crate::grammar::{Pairs, Rule};
use crate::syntax::{Problem, Source, Span};
use crate::tokens::{Class, Token, bracket_pair, closer, tokens};
use crate::words::{INFIX_WORDS, ascii_spelling, closest, is_notation_keyword, joins_operands};

pub const MEMBERSHIP: &str = "a literal cannot name a set; intersect them, as in `S * { [i] : i > 0 }`";
const FLOW: &str = "write `last WRITES before READS under SCHEDULE`, with parentheses around any binary operator";
const QUANTIFIER: &str = "write `exists a, b : ...`";

/// The first mistake that the grammar found, if any.
pub fn first_mistake(pairs: &Pairs, source: &Source) -> Option<Problem> {
    // A mistake takes the rest of the text, so a statement without one is told by its last few pairs.
    let mut rules_at_end = pairs.clone().tokens().rev().map_while(|token| match token {
        pest::Token::Start { rule, pos } | pest::Token::End { rule, pos } => {
            (pos.pos() == source.text.len()).then_some(rule)
        }
    });
    rules_at_end.find(|rule| *rule == Rule::mistake)?;
    let all = pairs.clone().flatten();
    let (production, mistake) = all.clone().zip(all.skip(1)).find(|(_, next)| next.as_rule() == Rule::mistake)?;
    Some(Scene::new(source, mistake.as_span().start()).explain(production.as_rule()))
}

/// The tokens around a mistake. Beyond the statement's ends, a token is empty.
struct Scene<'a> {
    source: &'a Source,
    previous: Token<'a>,
    found: Token<'a>,
    next: Token<'a>,
    /// The innermost bracket that is open.
    opener: Option<Token<'a>>,
    /// Where the brackets that close with `previous` start, as in `[a][b]`.
    brackets: usize,
}

impl<'a> Scene<'a> {
    fn new(source: &'a Source, position: usize) -> Scene<'a> {
        let nothing = |start| Token { class: Class::Space, start, text: "", in_literal: false };
        let (before, after) = source.text.split_at(position);
        let (mut previous, mut open, mut brackets) = (nothing(0), Vec::new(), 0);
        for token in tokens(before).filter(|token| token.class != Class::Space) {
            match token.text {
                "(" | "[" | "{" => open.push((token, if previous.text == "]" { brackets } else { token.start })),
                ")" | "]" | "}" => brackets = open.pop().map_or(0, |(_, start)| start),
                _ => {}
            }
            previous = token;
        }
        let ahead = tokens(after).filter(|token| token.class != Class::Space);
        let mut ahead = ahead.map(|token| Token { start: position + token.start, ..token });
        let [found, next] = [(); 2].map(|()| ahead.next().unwrap_or(nothing(source.text.len())));
        Scene { source, previous, found, next, opener: open.pop().map(|(opener, _)| opener), brackets }
    }

    fn explain(&self, production: Rule) -> Problem {
        let general = self
            .unbalanced()
            .or_else(|| self.stray().filter(|_| production != Rule::no_pieces))
            .or_else(|| self.name_before_bracket(production));
        general.unwrap_or_else(|| match production {
            Rule::no_operand if matches!(self.found.text, "print" | "assert" | "write" | "source") => {
                self.here(format!("`{}` starts a statement, and has no value", self.found.text))
            }
            Rule::no_operand => self.expected("an operand"),
            Rule::no_exponent => {
                self.expected("an exponent").with_help("write `M^2`, `M^-1` for the inverse, or `M^+` for the closure")
            }
            Rule::no_path => self.expected("a file name in quotes"),
            Rule::no_before => self.expected("`before`").with_help(FLOW),
            Rule::no_under => self.expected("`under`").with_help(FLOW),
            Rule::no_do => self.expected("`do`").with_help("write `for x in L do ... end`"),
            Rule::no_end if self.is_at_end() || self.found.text == "else" => self.expected("`end`"),
            Rule::no_end | Rule::after_statement => self.after_statement(),
            Rule::after_item => self.missing_operator(),
            Rule::no_pieces => self.tuple_outside_literal(),
            Rule::no_term => self.missing_term(),
            Rule::no_otherwise => self.expected("`:`").with_help("write `condition ? a : b`"),
            Rule::no_variable => self.expected("a variable and `:`").with_help(QUANTIFIER),
            Rule::no_scope => self.expected("`:`").with_help(QUANTIFIER),
            Rule::no_arguments => self
                .at(
                    self.previous,
                    self.previous,
                    format!("`{}` needs its arguments in parentheses", self.previous.text),
                )
                .with_help("it is a keyword, so it cannot name a variable"),
            Rule::no_tuple => self.expected("a tuple"),
            Rule::no_pair => Problem::new(self.last_brackets(), "a tuple inside a tuple has to be half of a pair")
                .with_help("write a pair as `[[a] -> [b]]`, and a rounded quotient as `floor(a/2)`"),
            Rule::after_halves => self.expected("`]`"),
            Rule::after_pair => self.here("a nested tuple takes no further coordinates"),
            Rule::after_coordinate => self.expected("`,` or `]`"),
            Rule::after_argument => self.expected("`,` or `)`"),
            Rule::after_floor => misplaced_tuple(self.span(self.opener.unwrap_or(self.found), self.found)),
            Rule::after_formula => self.after_formula(),
            Rule::after_tuples | Rule::after_polynomial => self.after_body(production == Rule::after_polynomial),
            _ if self.is_at_end() => self.here(format!("something is missing before this `{}`", self.found.text)),
            _ => self.cannot_stand_here(),
        })
    }

    fn span(&self, first: Token, last: Token) -> Span {
        Span::new(self.source.offset + first.start, self.source.offset + last.end())
    }

    fn last_brackets(&self) -> Span {
        self.span(Token { start: self.brackets, ..self.previous }, self.previous)
    }

    fn at(&self, first: Token, last: Token, message: impl Into<String>) -> Problem {
        Problem::new(self.span(first, last), message)
    }

    fn here(&self, message: impl Into<String>) -> Problem {
        self.at(self.found, self.found, message)
    }

    fn is_at_end(&self) -> bool {
        matches!(self.found.text, "" | ")" | "]" | "}" | ";")
    }

    fn starts_line(&self) -> bool {
        self.source.text[self.previous.end()..self.found.start].contains('\n')
    }

    fn expected(&self, what: &str) -> Problem {
        if self.is_at_end() {
            return self.at(self.previous, self.previous, format!("{what} is missing after `{}`", self.previous.text));
        }
        self.here(format!("expected {what}, but found `{}`", self.found.text))
    }

    fn tuple_outside_literal(&self) -> Problem {
        let span = self.last_brackets();
        let list = self.source.slice(span);
        if self.found.text == "{" {
            return Problem::new(span, "`->` is missing after the parameters")
                .with_help(format!("write `{list} -> {{ ... }}`"));
        }
        let help = match ascii_spelling(self.found.text) {
            "->" | ":" => "a set or a map stands in braces, as in `{ [i] -> [j] : ... }`".to_owned(),
            _ if !list.contains(',') => format!("write `{{ {list} }}`"),
            _ => format!("write `{{ {list} }}` for a set, or `({})` for a list", &list[1..list.len() - 1]),
        };
        Problem::new(span, "a tuple cannot stand outside a literal").with_help(help)
    }

    /// The first bracket of the statement that is left open, or that closes nothing. It is the cause of whatever the
    /// grammar stumbles over.
    fn unbalanced(&self) -> Option<Problem> {
        let never_closed = |opener: Token, before: &str| {
            let place = if before.is_empty() { String::new() } else { format!(" before the `{before}`") };
            let help = format!("add `{}`{place}", closer(opener.text).unwrap_or_default());
            self.at(opener, opener, format!("this `{}` is never closed", opener.text)).with_help(help)
        };
        // Each open bracket, and whether a `;` stands in it.
        let mut open: Vec<(Token, bool)> = Vec::new();
        for token in tokens(&self.source.text) {
            match (token.text, open.last_mut()) {
                ("(" | "[" | "{", _) => open.push((token, false)),
                (";", Some((_, has_semicolon))) => *has_semicolon = true,
                (found, Some((opener, _))) if closer(opener.text) == Some(found) => _ = open.pop(),
                (")" | "]" | "}", Some(&mut (opener, has_semicolon))) if opener.text != "{" => {
                    return Some(never_closed(opener, if has_semicolon { ";" } else { token.text }));
                }
                (")" | "]" | "}", _) => {
                    return Some(self.at(token, token, format!("this `{}` closes nothing", token.text)));
                }
                _ => {}
            }
        }
        open.pop().map(|(opener, _)| never_closed(opener, ""))
    }

    /// A character that means nothing in a literal, or nothing outside one.
    fn stray(&self) -> Option<Problem> {
        let (found, in_literal) = (self.found.text, self.previous.in_literal);
        if found == "." && self.previous.class == Class::Number && self.previous.end() == self.found.start && in_literal
        {
            return Some(
                self.here("in a literal, numbers have no decimal point").with_help("write a fraction, as in `5/2`"),
            );
        }
        let is_stray = match in_literal {
            true => matches!(found, "." | ".." | "{" | "@") || self.found.class == Class::String,
            false => found.starts_with(['&', '|', '\\', '?', '/']) || matches!(found, ":" | "!"),
        };
        (is_stray || self.found.class == Class::Stray).then(|| self.cannot_stand_here())
    }

    fn cannot_stand_here(&self) -> Problem {
        let found = self.found.text;
        let shown = if found.contains(char::is_control) { found.escape_default().to_string() } else { found.into() };
        self.here(format!("`{shown}` cannot stand here")).with_help(match found {
            "//" => "a comment starts with `#`",
            "/" if self.next.text == "*" => "a comment starts with `#`",
            ".." => "write a range as `lo:hi` in a tuple, or as `lo <= i <= hi`",
            "." => "constraints follow a `:`, as in `exists k : i = 2k`",
            "'" | "“" | "”" | "‘" | "’" => "a string stands between plain `\"` quotes",
            "{" => "literals do not nest; combine them with operators such as `+` and `*`",
            "&" | "&&" | "/\\" => "intersect sets with `*`, and join tests with `and`",
            "|" | "||" | "\\/" => "unite sets with `+`, and join tests with `or`",
            "!" => "write `not` before a test",
            "?" => "write `if condition then a else b end`",
            "\\" => "subtract sets with `-`",
            ":" => "assign with `:=`; constraints go inside the braces",
            "⌊" | "⌈" => "write `floor(...)` or `ceil(...)`",
            _ if found.starts_with(char::is_alphabetic) && !found.is_ascii() => {
                "a name consists of ASCII letters, digits and `_`"
            }
            _ => "remove it, or check the brackets before it",
        })
    }

    /// `S(i)` or `S[i]` in the place of a term.
    fn name_before_bracket(&self, production: Rule) -> Option<Problem> {
        let name = self.found.text;
        let is_name = self.found.is_word() && self.previous.in_literal && !is_notation_keyword(name);
        if !is_name
            || self.found.end() < self.next.start
            || !matches!(self.next.text, "(" | "[")
            || matches!(production, Rule::after_node | Rule::no_pair)
        {
            return None;
        }
        let bracket = &self.source.text[self.next.start..];
        let bracket = &bracket[..bracket_pair(bracket, 0).map_or(1, |[_, end]| end + 1)];
        let span = self.span(self.found, Token { text: bracket, ..self.next });
        Some(match production {
            _ if self.next.text == "(" => {
                let inside = bracket[1..].strip_suffix(')').unwrap_or_default();
                Problem::new(span, format!("`{name}` is not a function"))
                    .with_help(format!("write a tuple as `{name}[{inside}]`, and a product as `{name}*({inside})`"))
            }
            Rule::after_tuples => self.here("`;` or `->` is missing before this tuple"),
            _ => misplaced_tuple(span),
        })
    }

    fn after_statement(&self) -> Problem {
        match self.found.text {
            ":=" => self
                .here("`:=` needs a single name before it, at the start of a statement")
                .with_help("check for a missing `;`"),
            "," => self.here("a list needs parentheses around it"),
            word if joins_operands(word) || matches!(word, "last" | "any") && !self.starts_line() => self
                .here(format!("`{word}` cannot stand here"))
                .with_help("the operands of `last`, `any` and `schedule` need parentheses around a binary operator"),
            "then" | "else" | "end" => self.here(format!("this `{}` belongs to no `if` or `do`", self.found.text)),
            _ if self.starts_line() => Problem::missing_semicolon(self.span(self.previous, self.previous)),
            _ => self.missing_operator(),
        }
    }

    fn missing_operator(&self) -> Problem {
        self.expected("an operator").with_help(match closest(self.found.text, INFIX_WORDS.iter().copied()) {
            _ if self.found.text == "do" => "write `while condition do ... end`, or `for x in L do ... end`".into(),
            Some(word) if self.found.text != "for" => format!("did you mean `{word}`?"),
            _ => "put an operator between two operands, and `;` between two statements".into(),
        })
    }

    fn missing_term(&self) -> Problem {
        let meant = match (self.previous.text, self.found.text) {
            ("=", "<") => "`<=`",
            ("=", ">") => "`>=`, or `implies`",
            ("<", ">") => "`!=`",
            (word, _)
                if matches!(
                    &*word.to_lowercase(),
                    "and" | "&" | "&&" | "/\\" | "∧" | "or" | "|" | "||" | "\\/" | "∨"
                ) =>
            {
                return self.expected("a constraint");
            }
            _ => return self.expected("an expression"),
        };
        let sign = self.span(self.previous, self.found);
        Problem::new(sign, format!("`{}` is not a comparison", self.source.slice(sign)))
            .with_help(format!("write {meant}"))
    }

    /// Why a piece goes on after its tuples or its polynomial, with no `:`.
    fn after_body(&self, lacks_tuple: bool) -> Problem {
        let found = ascii_spelling(self.found.text);
        match found {
            _ if lacks_tuple && found.starts_with(['<', '>', '=', '!', ',']) => self
                .here("a piece starts with a tuple in square brackets")
                .with_help("write `{ [i, j] : i < j }`, or `[n] -> { : n > 0 }` for parameters alone"),
            "=" | "-" if self.next.text == ">" => self.at(self.found, self.next, "a map's arrow is `->`"),
            "->" if lacks_tuple => {
                self.here("a tuple is missing before this `->`").with_help("write `{ [i] -> [i + 1] }`")
            }
            "->" => self.here("a map has only two tuples").with_help("nest a pair, as in `[[a] -> [b]] -> [c]`"),
            "," => self.here("pieces are separated by `;`, not by `,`"),
            _ if self.found.is_word() && self.next.text == "[" => self.here("`;` or `->` is missing before this tuple"),
            _ => self.expected("`:`").with_help("put `:` between a tuple and its constraints"),
        }
    }

    fn after_formula(&self) -> Problem {
        match ascii_spelling(self.found.text) {
            ":" => self.here("the constraints have already begun").with_help("join them with `and`"),
            "?" => self.here("`? :` needs parentheses around it here"),
            "->" => self
                .here("`->` cannot stand among the constraints")
                .with_help("write `[i] -> [j] : ...` for a map, or `implies`"),
            "∈" => self.expected("a comparison").with_help(MEMBERSHIP),
            sign if !sign.is_ascii() => self.expected("`and` or `or`"),
            _ => self.here(format!("`and` or `or` is missing before `{}`", self.found.text)),
        }
    }
}

fn misplaced_tuple(span: Span) -> Problem {
    Problem::new(span, "a tuple cannot stand in an expression")
        .with_help("put `;` before a new piece; compare lexicographically without brackets, as in `a, b << c, d`")
}
