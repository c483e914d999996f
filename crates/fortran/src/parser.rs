//! Turns what `grammar.pest` matches into a syntax tree, or its first mistake into a message.

use pest::Parser;
use zpoly_notation::mistakes::{expected, parse_checked};
use zpoly_sets::error::{Error, Result};

use super::syntax::{Argument, Declaration, Entity, Expr, Kind, Program};

#[derive(pest_derive::Parser)]
#[grammar = "src/grammar.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

pub fn parse(text: &str) -> Result<Program<'_>> {
    let mut statements = parse_checked::<Grammar, _>(Rule::text, text, "the assignment", mistake)?;
    let assignment = statements.next_back().expect("the text ends in an assignment");
    let (left, right) = (expression(first_part(&assignment)), expression(last_part(&assignment)));
    Ok(Program { declarations: statements.map(declaration).collect(), left, right })
}

/// The error that `pair` stands for, if it is a mistake.
fn mistake(pair: &Pair) -> Option<Error> {
    let refusal = |message: String, help| Some(Error::invalid(message).with_help(help));
    let wanted = match pair.as_rule() {
        Rule::no_assignment => {
            return refusal("this is no assignment".into(), "write one as Fortran does: \"a(2:n) = a(1:n-1)\"");
        }
        Rule::no_declaration => {
            let help = "only declarations, such as `real a(0:n);`, may come before the one assignment";
            return refusal(format!("`{}` is no declaration", pair.as_str().trim().escape_debug()), help);
        }
        Rule::masked => {
            let word = first_part(pair).as_str();
            return refusal(format!("`{word}` cannot be analysed"), "give the assignment after it alone");
        }
        Rule::no_name => "a name",
        Rule::no_operand => "a name or a number",
        Rule::no_subscript => "a subscript",
        Rule::no_equals => "`=`",
        Rule::no_comma => "`,` or `)`",
        Rule::no_parenthesis => "`)`",
        Rule::no_bracket => "`]`",
        Rule::no_end => "the end of the statement",
        _ => return None,
    };
    let before = pair.get_input()[..pair.as_span().start()].rsplit(';').next().unwrap_or_default();
    let found = first_token(pair.as_str()).trim_matches([';', '!']);
    let error = Error::invalid(expected(wanted, before, found));
    Some(if found == "[" { error.with_help("Fortran writes subscripts as `a(1:n)`") } else { error })
}

fn first_token(text: &str) -> &str {
    let token = [Rule::constant, Rule::integer, Rule::name, Rule::other_operator]
        .into_iter()
        .find_map(|rule| Grammar::parse(rule, text).ok());
    token.map_or(&text[..text.ceil_char_boundary(1)], |token| token.as_str())
}

fn first_part<'a>(pair: &Pair<'a>) -> Pair<'a> {
    pair.clone().into_inner().next().expect("the rule has a part")
}

fn last_part<'a>(pair: &Pair<'a>) -> Pair<'a> {
    pair.clone().into_inner().next_back().expect("the rule has a part")
}

fn part<'a>(pair: &Pair<'a>, rule: Rule) -> Option<Pair<'a>> {
    pair.clone().into_inner().find(|part| part.as_rule() == rule)
}

fn declaration(pair: Pair) -> Declaration {
    let mut declaration = Declaration::default();
    if pair.as_rule() == Rule::constants {
        declaration.attributes.push("parameter".into());
    }
    for item in pair.into_inner() {
        let dimensions = part(&item, Rule::arguments).map(arguments);
        let name = first_part(&item).as_str();
        match item.as_rule() {
            Rule::dimension => declaration.dimensions = dimensions,
            Rule::attribute => declaration.attributes.push(name.to_lowercase()),
            _ => {
                let value = part(&item, Rule::expression).map(expression);
                declaration.entities.push(Entity { name, dimensions, value });
            }
        }
    }
    declaration
}

fn expression(pair: Pair) -> Expr {
    let text = pair.as_str().trim_end_matches(|last: char| last.is_whitespace() || last == '&');
    let mut parts = pair.clone().into_inner();
    let kind = match pair.as_rule() {
        Rule::integer => text.split('_').next().unwrap_or(text).parse().map_or(Kind::Constant, Kind::Integer),
        Rule::constant | Rule::assumed_size => Kind::Constant,
        Rule::constructor => Kind::Constructor,
        Rule::reference if part(&pair, Rule::component).is_some() => Kind::Component,
        Rule::reference => match part(&pair, Rule::arguments) {
            Some(list) => Kind::Apply(first_part(&pair).as_str(), arguments(list)),
            None => Kind::Name(text),
        },
        Rule::parentheses if parts.len() == 1 => Kind::Unary("+", expression(first_part(&pair)).into()),
        _ if parts.len() == 1 => return expression(first_part(&pair)),
        Rule::signed | Rule::exponent => {
            let signs = parts.filter(|part| part.as_rule() == Rule::sign).map(|sign| sign.as_str());
            Kind::Unary(signs.fold("+", combined_sign), expression(last_part(&pair)).into())
        }
        _ => {
            let first = expression(first_part(&pair));
            parts.next();
            let rest = std::iter::from_fn(|| Some((parts.next()?.as_str(), expression(parts.next()?))));
            Kind::Chain(first.into(), rest.collect())
        }
    };
    Expr { text, kind }
}

fn combined_sign<'a>(outer: &'a str, inner: &'a str) -> &'a str {
    match (outer, inner) {
        ("+", sign) | (sign, "+") => sign,
        ("-", "-") => "+",
        _ => ".not.",
    }
}

fn arguments(list: Pair) -> Vec<Argument> {
    list.into_inner().map(argument).collect()
}

fn argument(pair: Pair) -> Argument {
    let bound = |pair| part(pair, Rule::expression).or_else(|| part(pair, Rule::assumed_size)).map(expression);
    match (part(&pair, Rule::keyword), &part(&pair, Rule::range)) {
        (_, Some(range)) => {
            Argument::Triplet([bound(&pair), bound(range), part(range, Rule::step).map(expression)].into())
        }
        (Some(keyword), None) => Argument::Keyword(first_part(&keyword).as_str(), expression(last_part(&pair))),
        (None, None) => Argument::Single(expression(last_part(&pair))),
    }
}
