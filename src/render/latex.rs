//! LaTeX for math mode, with the signs that iscc uses.
//!
//! A literal is typeset from the pieces and groups of its readable notation. So every kind of literal has a
//! form here, and it says just what the notation says.

use zpoly_notation::print::phrase::{Phrase, Run};
use zpoly_notation::print::sink::Role::{Open, TupleName};
use zpoly_notation::print::sink::{Group, Role, Sign};

use super::{Cell, Sheet, printable};

/// The formula for `phrase`, if that is a number or a literal such as `[n] -> { ... }`.
pub fn formula(phrase: &Phrase) -> Option<String> {
    let is_mathematics =
        |(role, _)| !matches!(role, Role::Keyword | Role::String | Role::Source | Role::Plain | Open(Group::List));
    phrase.whole().pieces().all(is_mathematics).then(|| typeset(phrase.whole()))
}

/// Text without a structure is set as words.
pub fn typeset(run: Run) -> String {
    let parts: Vec<Run> = run.parts().collect();
    typeset_parts(&parts)
}

fn typeset_parts(parts: &[Run]) -> String {
    let mut out = String::new();
    for (position, part) in parts.iter().enumerate() {
        let role_at = |position: usize| parts.get(position).and_then(|part| part.role());
        let (before, after) = (position.checked_sub(1).and_then(role_at), role_at(position + 1));
        let text = part.text();
        match part.role().unwrap_or(Role::Plain) {
            Open(group) => out += &grouped(group, part.inside(), before == Some(TupleName)),
            // A bracket is sign enough of a product.
            Role::Sign(Sign::Times)
                if matches!(after, Some(Open(Group::Parentheses | Group::Floor | Group::Ceiling))) => {}
            Role::Sign(Sign::SuchThat) if before == Some(Role::Sign(Sign::Rational)) => out += r"\mid ",
            Role::Sign(sign) => out += symbol(sign),
            Role::Plain if !text.is_empty() => out += &format!(r"\text{{{}}}", escaped(text)),
            Role::Variable => out += &variable(text),
            TupleName | Role::Constant => out += &format!(r"\mathrm{{{}}}", text.replace('_', r"\_")),
            Role::Word if text == "xor" => out += r"\operatorname{xor}",
            Role::Word => out.extend(["\\", text]),
            _ => out += text,
        }
    }
    out.trim().into()
}

fn grouped(group: Group, inside: Run, has_name: bool) -> String {
    match group {
        Group::Literal if inside.text().is_empty() => r"\emptyset".into(),
        Group::Literal => {
            let clauses = inside.items(&Sign::Semicolon).map(|clause| format!(r"\{{\, {} \,\}}", typeset(clause)));
            clauses.collect::<Vec<_>>().join(r" \cup ")
        }
        Group::Tuple if !has_name && is_one_coordinate(inside) => typeset(inside),
        Group::Tuple | Group::List | Group::Parentheses => format!("({})", typeset(inside)),
        Group::Floor => format!(r"\left\lfloor {} \right\rfloor", typeset(inside)),
        Group::Ceiling => format!(r"\left\lceil {} \right\rceil", typeset(inside)),
        Group::Exponent => format!("^{{{}}}", inside.text()),
        Group::Fraction => {
            let (above, below) = match &inside.parts().collect::<Vec<_>>()[..] {
                [sum, _over, below] if sum.role() == Some(Open(Group::Parentheses)) => (typeset(sum.inside()), *below),
                [product @ .., _over, below] => (typeset_parts(product), *below),
                _ => unreachable!("a fraction ends in its denominator"),
            };
            format!(r"\frac{{{above}}}{{{}}}", below.text())
        }
    }
}

fn is_one_coordinate(tuple: Run) -> bool {
    let divides = |part: Run| matches!(part.role(), Some(Role::Sign(Sign::Comma | Sign::Arrow | Sign::Equal)));
    !tuple.text().is_empty() && !tuple.parts().any(divides)
}

fn symbol(sign: Sign) -> &'static str {
    match sign {
        Sign::Arrow => r" \to ",
        Sign::SuchThat => r" \mid ",
        Sign::AtMost => r" \le ",
        Sign::AtLeast => r" \ge ",
        Sign::Times => r" \cdot ",
        Sign::And => r" \wedge ",
        Sign::Or => r" \vee ",
        Sign::Mod => r" \bmod ",
        Sign::Rational => r"\mathrm{rat}\colon ",
        _ => sign.text(),
    }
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
