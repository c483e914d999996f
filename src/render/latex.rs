//! LaTeX for math mode, with the signs that iscc uses.
//!
//! A literal is typeset from its readable notation, token by token. So every kind of literal has a
//! form here, and it says just what the notation says.

use zpoly_sets::num::Int;

use super::{Cell, Sheet, printable};

/// A token, or a pair of brackets with what is between them.
enum Node<'a> {
    Token(&'a str),
    Group(&'a str, Vec<Node<'a>>),
}

use Node::{Group, Token};

/// The formula for `text`, if that is a number or a literal such as `[n] -> { ... }`.
pub fn literal(text: &str) -> Option<String> {
    let is_literal = text.starts_with(['[', '{']) && text.ends_with('}') && !text.contains(['"', '\n']);
    let is_number =
        matches!(text.trim_start_matches('-'), "infty" | "NaN") || text.split('/').all(|it| it.parse::<Int>().is_ok());
    (is_literal || is_number).then(|| typeset(&nodes(&mut tokens(text))))
}

fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let goes_on = |next: char| match first {
            '0'..='9' => next.is_ascii_digit(),
            '<' | '>' => next == '=',
            '-' => next == '>',
            _ => is_name_start(first) && (is_name_start(next) || next.is_ascii_digit() || next == '\''),
        };
        let end = text.char_indices().skip(1).find(|&(_, next)| !goes_on(next)).map_or(text.len(), |(end, _)| end);
        let token;
        (token, text) = text.split_at(end);
        Some(token)
    })
}

fn is_name_start(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

/// The nodes up to the next unmatched closing bracket.
fn nodes<'a>(tokens: &mut impl Iterator<Item = &'a str>) -> Vec<Node<'a>> {
    let mut found = Vec::new();
    while let Some(token) = tokens.next().filter(|token| !matches!(*token, ")" | "]" | "}")) {
        found.push(if matches!(token, "(" | "[" | "{") { Group(token, nodes(tokens)) } else { Token(token) });
    }
    found
}

fn typeset(mut nodes: &[Node]) -> String {
    let mut out = String::new();
    while !nodes.is_empty() {
        let (text, length) = match nodes {
            _ if let Some((above, below)) = fraction(nodes) => {
                let numerator = if let [Group("(", inside)] = above { inside } else { above };
                (format!(r"\frac{{{}}}{{{below}}}", typeset(numerator)), above.len() + 2)
            }
            [Token(rounding @ ("floor" | "ceil")), Group("(", inside), ..] => {
                (format!(r"\left\l{rounding} {} \right\r{rounding}", typeset(inside)), 2)
            }
            [Token(" "), Token("*"), Token(" "), Group("(", _) | Token("floor" | "ceil"), ..] => (String::new(), 3),
            [Token("rat"), Token(":"), ..] => (r"\mathrm{rat}\colon".into(), 2),
            [Token("^"), Token(exponent), ..] => (format!("^{{{exponent}}}"), 2),
            [Token(name), Group("[", inside), ..] if name.starts_with(is_name_start) => {
                (format!(r"\mathrm{{{}}}({})", name.replace('_', r"\_"), typeset(inside)), 2)
            }
            [Group("[", inside), ..] if is_one_coordinate(inside) => (typeset(inside), 1),
            [Group("{", inside), ..] => (pieces(inside), 1),
            [Group(_, inside), ..] => (format!("({})", typeset(inside)), 1),
            [Token(token), ..] => (symbol(token), 1),
            [] => break,
        };
        if out.ends_with(char::is_alphabetic) && text.starts_with(char::is_alphabetic) {
            out.push(' ');
        }
        out += &text;
        nodes = &nodes[length..];
    }
    out.trim().into()
}

/// The product at the start of `nodes` and the number that it is divided by, if it is.
fn fraction<'n, 'a>(nodes: &'n [Node<'a>]) -> Option<(&'n [Node<'a>], &'a str)> {
    let mut length = 0;
    loop {
        length += match &nodes[length..] {
            [Token("/"), Token(below), ..] if length > 0 => return Some((&nodes[..length], below)),
            [Token(" "), Token("*"), Token(" "), ..] if length > 0 => 3,
            [Group("(", _) | Token("^"), ..] => 1,
            [Token(word), ..] if word.starts_with(|first: char| first.is_alphanumeric() || first == '_') => 1,
            _ => return None,
        };
    }
}

fn is_one_coordinate(tuple: &[Node]) -> bool {
    !tuple.is_empty() && !tuple.iter().any(|node| matches!(node, Token("," | "->" | "=")))
}

/// What stands between braces, as a union of its pieces.
fn pieces(inside: &[Node]) -> String {
    let pieces = inside.split(|node| matches!(node, Token(";"))).map(|piece| match typeset(piece) {
        text if text.is_empty() => r"\emptyset".into(),
        text => format!(r"\{{\, {text} \,\}}"),
    });
    pieces.collect::<Vec<_>>().join(r" \cup ")
}

fn symbol(token: &str) -> String {
    let command = match token {
        "->" => "to",
        ":" => "mid",
        "<=" => "le",
        ">=" => "ge",
        "*" => "cdot",
        "and" => "wedge",
        "or" => "vee",
        "mod" => "bmod",
        "exists" | "min" | "max" | "infty" => token,
        "true" | "false" | "NaN" => return format!(r"\mathrm{{{token}}}"),
        _ if token.starts_with(is_name_start) => return variable(token),
        _ => return token.into(),
    };
    format!("\\{command}")
}

/// `i`, `i_{0}'` or `\mathit{size}`.
fn variable(name: &str) -> String {
    let (name, primes) = name.split_at(name.trim_end_matches('\'').len());
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    let (stem, index) = name.split_at(if stem.ends_with('_') { name.len() } else { stem.len() });
    let index = if index.is_empty() { String::new() } else { format!("_{{{index}}}") };
    if stem.len() == 1 && stem != "_" {
        format!("{stem}{index}{primes}")
    } else {
        format!(r"\mathit{{{}}}{index}{primes}", stem.replace('_', r"\_"))
    }
}

/// Any text, for text mode.
pub fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        // These would join their neighbours in a ligature, such as a dash.
        '-' | '`' | '\'' => format!("{{}}{character}"),
        '\n' | '\t' => " ".into(),
        _ => character.into(),
    };
    printable(text).chars().map(escape).collect()
}

/// One `tabular` a sheet.
pub fn tables(sheets: &[Sheet]) -> String {
    // The braces keep the `\\` before a row from taking a `[` or `*` as its own.
    let line = |cells: Vec<String>| format!("{{}}{} \\\\\n", cells.join(" & "));
    let cell = |cell: &Cell| match cell {
        Cell::Integer(number) => format!("${number}$"),
        _ => escaped(&cell.text()),
    };
    let table = |sheet: &Sheet| {
        let (rows, note) = sheet.cut();
        let alignment: String =
            (0..sheet.columns.len()).map(|column| if sheet.is_numeric(column) { 'r' } else { 'l' }).collect();
        let header = line(sheet.columns.iter().map(|name| escaped(name)).collect());
        let body: String = rows.iter().map(|row| line(row.iter().map(cell).collect())).collect();
        let note = note.map_or(String::new(), |note| format!("\n{}", escaped(&note)));
        format!("\\begin{{tabular}}{{{alignment}}}\n{header}\\hline\n{body}\\end{{tabular}}{note}")
    };
    sheets.iter().map(table).collect::<Vec<_>>().join("\n\n")
}
