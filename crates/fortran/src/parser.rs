//! Turns what `grammar.pest` matches into a syntax tree, or its first mistake into a message.

use pest::Parser;
use pest::iterators::Pairs;
use zpoly_notation::mistakes::{expected, parse_checked};
use zpoly_sets::error::{Error, Result};

use super::syntax::{Argument, Block, Counter, Declaration, Entity, Executable, Expr, Kind, Program};

#[derive(pest_derive::Parser)]
#[grammar = "src/grammar.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// How many constructs may stand inside each other.
const DEEPEST: usize = 15;

pub fn parse(text: &str) -> Result<Program<'_>> {
    let mut lines = parse_checked::<Grammar, _>(Rule::text, text, "the assignment", mistake)?;
    let (mut declarations, mut typings) = (Vec::new(), Vec::new());
    while let Some(line) = lines.next() {
        match line.as_rule() {
            Rule::frame | Rule::module | Rule::name => {}
            Rule::implicit if part(&line, Rule::typing).is_some() => typings.extend(line.into_inner().flat_map(typing)),
            Rule::implicit => typings.push((*b"az", None)),
            Rule::interface => declarations.extend(line.into_inner().filter(is(Rule::heading)).map(declaration)),
            Rule::constants | Rule::common | Rule::equivalence | Rule::declaration => {
                declarations.push(declaration(line));
            }
            _ => {
                let statement = statement(line.clone(), &mut lines, 0)?;
                return match lines.find(|line| line.as_rule() != Rule::frame) {
                    Some(next) if is_closing(&next) => Err(misplaced(&next)),
                    Some(_) => Err(no_declaration(line.as_str())),
                    None => Ok(Program { declarations, typings, statement }),
                };
            }
        }
    }
    Err(no_assignment())
}

fn no_assignment() -> Error {
    Error::invalid("this is no assignment").with_help("write one as Fortran does: \"a(2:n) = a(1:n-1)\"")
}

fn no_declaration(line: &str) -> Error {
    Error::invalid(format!("`{}` is no declaration", line.trim().escape_debug()))
        .with_help("only declarations, such as `real a(0:n);`, may come before the one assignment")
}

fn is_closing(line: &Pair) -> bool {
    matches!(line.as_rule(), Rule::elsewhere | Rule::end_where | Rule::end_forall)
}

fn misplaced(line: &Pair) -> Error {
    Error::invalid(format!("`{}` is out of place", text_of(line)))
        .with_help("a construct holds only assignments, `where` and `forall`, with `;` after each line")
}

/// The statement that starts with `line`. A construct takes the rest of itself from `lines`.
fn statement<'a>(line: Pair<'a>, lines: &mut Pairs<'a, Rule>, depth: usize) -> Result<Executable<'a>> {
    let (end, word) = match line.as_rule() {
        Rule::assignment => {
            return Ok(Executable::Assignment(expression(first_part(&line)), expression(last_part(&line))));
        }
        Rule::forall => (Rule::end_forall, "forall"),
        Rule::where_ => (Rule::end_where, "where"),
        _ => return Err(misplaced(&line)),
    };
    if depth == DEEPEST {
        return Err(Error::too_large(format!("`{}` lies inside {DEEPEST} constructs", text_of(&line))));
    }
    let opened = |line: &Pair<'a>| Block { mask: part(line, Rule::expression).map(expression), body: Vec::new() };
    let (mut blocks, mut block) = (Vec::new(), opened(&line));
    if let Some(only) = part(&line, Rule::assignment) {
        block.body.push(statement(only, lines, depth)?);
    } else {
        loop {
            let unended = || Error::invalid(format!("`{}` has no `end {word}`", text_of(&line)));
            let next = lines.next().ok_or_else(unended)?;
            match next.as_rule() {
                rule if rule == end => break,
                Rule::name => {}
                Rule::elsewhere if end == Rule::end_where && block.mask.is_some() => {
                    blocks.push(std::mem::replace(&mut block, opened(&next)));
                }
                _ => block.body.push(statement(next, lines, depth + 1)?),
            }
        }
    }
    if end == Rule::end_forall {
        return Ok(Executable::Forall(line.into_inner().filter(is(Rule::index)).map(counter).collect(), block));
    }
    blocks.push(block);
    Ok(Executable::Where(blocks))
}

/// The error that `pair` stands for, if it is a mistake.
fn mistake(pair: &Pair) -> Option<Error> {
    let wanted = match pair.as_rule() {
        Rule::no_statement if pair.as_str().trim() == pair.get_input().trim() => return Some(no_assignment()),
        Rule::no_statement => {
            let cause = format!("`{}` is no declaration and no assignment", pair.as_str().trim().escape_debug());
            return Some(Error::invalid(cause).with_help("leave it out, if it changes no bound and no pointer"));
        }
        Rule::no_module => {
            let cause = format!("cannot tell what the module `{}` declares", first_token(pair.as_str()).escape_debug());
            return Some(Error::invalid(cause).with_help("declare the names that it gives in its place"));
        }
        Rule::control => {
            let word = first_part(pair).as_str();
            let help = match &*word.to_lowercase() {
                "if" => "give the assignment after it alone",
                "do" => "to ask whether a loop acts as an array assignment, write it as \"forall (i=1:n) ...\"",
                _ => "write each section in the place of its name",
            };
            return Some(Error::invalid(format!("`{word}` cannot be analysed")).with_help(help));
        }
        Rule::no_name => "a name",
        Rule::no_operand => "a name or a number",
        Rule::no_subscript => "a subscript",
        Rule::no_equals => "`=`",
        Rule::no_comma => "`,` or `)`",
        Rule::no_colon => "`:`",
        Rule::no_index => "an index, as in `i=1:n`,",
        Rule::no_limit => "`,` and a limit",
        Rule::no_parenthesis => "`)`",
        Rule::no_bracket => "`,` or `]`",
        Rule::no_slash => "`,` or `/)`",
        Rule::no_end => "the end of the statement",
        Rule::no_end_interface => "`end interface`",
        _ => return None,
    };
    let before = pair.get_input()[..pair.as_span().start()].rsplit(';').next().unwrap_or_default();
    let found = first_token(pair.as_str()).trim_matches(';');
    let error = Error::invalid(expected(wanted, before, found));
    Some(match &*found.to_lowercase() {
        "[" => error.with_help("Fortran writes subscripts as `a(1:n)`"),
        "end" | "endwhere" | "endforall" | "else" | "elsewhere" => {
            error.with_help("put `;` in the place of each line end")
        }
        _ => error,
    })
}

fn first_token(text: &str) -> &str {
    let token = [Rule::constant, Rule::integer, Rule::name, Rule::relation, Rule::loose_operator]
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

fn is(rule: Rule) -> impl Fn(&Pair) -> bool {
    move |pair| pair.as_rule() == rule
}

fn text_of<'a>(pair: &Pair<'a>) -> &'a str {
    pair.as_str().trim_end_matches(|last: char| last.is_whitespace() || last == '&')
}

fn typing(pair: Pair) -> Vec<([u8; 2], Option<String>)> {
    let name = first_part(&pair).as_str().to_lowercase();
    let range = |letters: Pair| {
        let letters = text_of(&letters).to_lowercase().into_bytes();
        ([letters[0], letters[letters.len() - 1]], Some(name.clone()))
    };
    pair.into_inner().filter(is(Rule::letters)).map(range).collect()
}

fn declaration(pair: Pair) -> Declaration {
    let (mut declaration, rule) = (Declaration::default(), pair.as_rule());
    declaration.attributes.extend(match rule {
        Rule::constants => Some("parameter".into()),
        Rule::common => Some("common".into()),
        Rule::equivalence => Some("equivalence".into()),
        Rule::heading => Some("function".into()),
        _ => None,
    });
    for item in pair.into_inner() {
        let list = part(&item, Rule::arguments);
        let after_list = list.as_ref().map_or(0, |list| list.as_span().end() - item.as_span().start());
        declaration.has_deferred_length |= item.as_str()[after_list..].contains(':');
        // In an equivalence the list has subscripts, and in a heading it has arguments.
        let dimensions = list.filter(|_| ![Rule::equivalence, Rule::heading].contains(&rule)).map(arguments);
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

fn counter(pair: Pair) -> Counter {
    let (text, name) = (text_of(&pair), first_part(&first_part(&pair)).as_str());
    let mut bounds = expressions(&pair).into_iter();
    let [first, limit] = [(); 2].map(|()| bounds.next().expect("a counter has two bounds"));
    Counter { text, name, first, limit, step: bounds.next() }
}

fn expressions<'a>(pair: &Pair<'a>) -> Vec<Expr<'a>> {
    pair.clone().into_inner().filter(is(Rule::expression)).map(expression).collect()
}

fn expression(mut pair: Pair) -> Expr {
    let is_leaf = |rule| matches!(rule, Rule::constructor | Rule::reference | Rule::parentheses);
    while !is_leaf(pair.as_rule()) && pair.clone().into_inner().len() == 1 {
        pair = first_part(&pair);
    }
    let (text, mut parts) = (text_of(&pair), pair.clone().into_inner());
    let kind = match pair.as_rule() {
        Rule::integer => text.split('_').next().unwrap_or(text).parse().map_or(Kind::Constant, Kind::Integer),
        Rule::constant | Rule::assumed_size => Kind::Constant,
        Rule::constructor => {
            Kind::Constructor(part(&pair, Rule::attribute).map(|it| first_part(&it).as_str()), expressions(&pair))
        }
        Rule::reference if part(&pair, Rule::component).is_some() => Kind::Component,
        Rule::reference => match part(&pair, Rule::arguments) {
            Some(list) => Kind::Apply(first_part(&pair).as_str(), arguments(list)),
            None => Kind::Name(text),
        },
        Rule::parentheses if parts.len() == 1 => Kind::Unary("+", expression(first_part(&pair)).into()),
        Rule::parentheses if last_part(&pair).as_rule() == Rule::counter => {
            Kind::ImpliedDo(expressions(&pair), counter(last_part(&pair)).into())
        }
        Rule::signed | Rule::exponent | Rule::negation => {
            let operand = expression(parts.next_back().expect("a sign has an operand"));
            let flips = parts.filter(|sign| sign.as_str() != "+").count();
            let opposite = if pair.as_rule() == Rule::negation { ".not." } else { "-" };
            Kind::Unary(if flips % 2 == 0 { "+" } else { opposite }, operand.into())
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
