//! Builds the calculator's expressions: first a flat run of items, which `resolve` then gives its shape.

use zpoly_sets::num::Int;

use super::builder::{Builder, Parsed, after_keyword, optional, required};
use super::statement::is_complete;
use crate::grammar::{Pair, Pairs, Rule};
use crate::power::power;
use crate::resolve::resolve_neutrally;
use crate::syntax::{Expr, ExprKind, Item, Postfix, Problem, Span, Symbol, Yaml, YamlKind};
use crate::words::ascii_spelling;

impl Builder<'_> {
    pub fn expression(&mut self, pair: Pair) -> Parsed<Expr> {
        let span = self.span(&pair);
        self.run(pair.into_inner(), span)
    }

    /// The expression that a run of operands and operators makes.
    pub fn run<'p>(&mut self, pairs: impl IntoIterator<Item = Pair<'p>>, span: Span) -> Parsed<Expr> {
        self.nested(span, |builder| {
            let pairs = Vec::from_iter(pairs);
            let mut items = Vec::with_capacity(pairs.len());
            builder.add_items(pairs, &mut items)?;
            let (expr, depth) = resolve_neutrally(items, builder.source)?;
            builder.deepen(depth, span).map(|()| expr)
        })
    }

    fn add_items(&mut self, mut pending: Vec<Pair>, items: &mut Vec<Item>) -> Parsed<()> {
        pending.reverse();
        while let Some(pair) = pending.pop() {
            match pair.as_rule() {
                Rule::expression => pending.extend(pair.into_inner().rev()),
                Rule::choice | Rule::block | Rule::while_loop if !is_complete(&pair) => {
                    pending.extend(pair.into_inner().rev());
                }
                _ => items.push(self.item(pair)?),
            }
            if let [.., Item::Operand(whole), Item::Word(point), Item::Operand(places)] = &items[..]
                && let (ExprKind::Integer(_), ".", ExprKind::Integer(_)) = (&*whole.kind, &*point.text, &*places.kind)
            {
                let fraction = self.decimal(whole.span.to(places.span))?;
                items.truncate(items.len() - 3);
                items.push(Item::Operand(fraction));
            }
        }
        Ok(())
    }

    /// `0.25` is the group `(25 / 100)`. The grammar has read it as two constants, of which the second may have an exponent.
    fn decimal(&self, span: Span) -> Parsed<Expr> {
        let text = self.source.slice(span);
        let (whole, rest) = text.split_once('.').unwrap_or_default();
        let (places, exponent) = rest.split_once('^').map_or((rest, "1"), |(a, b)| (a.trim_end(), b.trim_start()));
        let (Ok(digits), Ok(exponent)) = (format!("{whole}{places}").parse::<Int>(), exponent.parse::<Int>()) else {
            let problem = Problem::new(span, "this is no decimal number");
            return Err(problem.with_help("it has digits on both sides of its point, and an exponent is an integer"));
        };
        let integer =
            |base, exponent: &Int| power(base, exponent, span).map(|it| Expr::new(ExprKind::Integer(it), span));
        let ten = Int::from(10);
        let divisor = integer(&ten, &(Int::from(places.len()) * &exponent))?;
        let rest = vec![(Symbol { text: "/".into(), span }, divisor)];
        Ok(Expr::new(ExprKind::Chain { first: integer(&digits, &exponent)?, rest }, span))
    }

    fn item(&mut self, pair: Pair) -> Parsed<Item> {
        if matches!(pair.as_rule(), Rule::plain_operand | Rule::binary_sign) && pair.as_str().len() == 1 {
            return Ok(Item::Word(self.symbol(&pair)));
        }
        let span = self.span(&pair);
        let parts = &mut pair.clone().into_inner();
        let postfix = |postfix| Ok(Item::Postfix(postfix, span));
        let kind = match pair.as_rule() {
            Rule::binary_sign | Rule::minus => {
                return Ok(Item::Word(Symbol { text: sign(pair.as_str()).into(), span }));
            }
            Rule::path => return Ok(Item::Path(self.symbol(&required(parts)))),
            Rule::parentheses => return self.parentheses(parts, span),
            Rule::index => return postfix(Postfix::Index(self.expression(required(parts))?)),
            Rule::exponent => return postfix(Postfix::Exponent(self.expression(pair)?)),
            Rule::closure => return postfix(Postfix::Closure(if pair.as_str().ends_with('+') { "^+" } else { "^*" })),
            Rule::constant => ExprKind::Integer(self.constant(&pair)?),
            Rule::boolean => ExprKind::Boolean(pair.as_str().eq_ignore_ascii_case("true")),
            Rule::string => ExprKind::String(self.symbol(&pair).text),
            Rule::result => ExprKind::Name(pair.as_str().into()),
            Rule::matrix => ExprKind::Matrix(self.symbol(&pair)),
            Rule::literal => ExprKind::Literal(self.literal(parts)?),
            Rule::mapping => ExprKind::Tree(self.yaml(pair)),
            Rule::read => ExprKind::Read(self.symbol(&after_keyword(parts))),
            Rule::choice => self.choice(parts)?,
            Rule::block => self.block(parts)?,
            Rule::flow => ExprKind::Flow {
                last: self.clauses(parts, Rule::LAST)?.pop(),
                any: self.clauses(parts, Rule::ANY_)?.pop(),
                before: self.clauses(parts, Rule::BEFORE)?.remove(0),
                under: self.clauses(parts, Rule::UNDER)?.remove(0),
            },
            Rule::codegen => ExprKind::Codegen {
                input: self.expression(after_keyword(parts))?,
                using: self.clauses(parts, Rule::USING)?.pop(),
                assuming: self.clauses(parts, Rule::ASSUMING)?.pop(),
            },
            Rule::schedule => ExprKind::Schedule {
                domain: self.expression(after_keyword(parts))?,
                respecting: self.clauses(parts, Rule::RESPECTING)?,
                minimizing: self.clauses(parts, Rule::MINIMIZING)?,
            },
            _ => return Ok(Item::Word(self.symbol(&pair))),
        };
        Ok(Item::Operand(Expr::new(kind, span)))
    }

    /// The expression after each `keyword` among `parts`.
    pub fn clauses(&mut self, parts: &Pairs, keyword: Rule) -> Parsed<Vec<Expr>> {
        let clauses = parts.clone().zip(parts.clone().skip(1)).filter(|(word, _)| word.as_rule() == keyword);
        clauses.map(|(_, operand)| self.expression(operand)).collect()
    }

    fn parentheses(&mut self, parts: &mut Pairs, span: Span) -> Parsed<Item> {
        let is_list = parts.peek().is_none() || parts.clone().any(|part| part.as_rule() == Rule::comma);
        let mut arguments = Vec::new();
        while let Some(item) = optional(parts, Rule::expression) {
            arguments.push(self.expression(item)?);
            optional(parts, Rule::comma);
        }
        if parts.peek().is_some() {
            // The evaluator goes one level down for each generator.
            self.deepen(parts.len(), span)?;
            let generators = parts.map(|generator| self.generator(generator)).collect::<Parsed<_>>()?;
            arguments = vec![Expr::new(ExprKind::Comprehension { item: arguments.remove(0), generators }, span)];
        }
        let kind = if is_list { ExprKind::List(arguments.clone()).into() } else { arguments[0].kind.clone() };
        Ok(Item::Parentheses { group: Expr { kind, span }, arguments })
    }

    fn yaml(&self, pair: Pair) -> Yaml {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::mapping => YamlKind::Mapping(pair.into_inner().map(|entry| self.entry(entry)).collect()),
            Rule::sequence => YamlKind::Sequence(pair.into_inner().map(|item| self.yaml(item)).collect()),
            _ => {
                let Symbol { text, span } = self.scalar(&pair);
                return Yaml { kind: YamlKind::Scalar(text), span };
            }
        };
        Yaml { kind, span }
    }

    /// A key and its value. The value is empty in `{ leaf }`.
    fn entry(&self, pair: Pair) -> (Symbol, Yaml) {
        let parts = &mut pair.into_inner();
        let key = self.scalar(&required(parts));
        let nothing = Yaml { kind: YamlKind::Scalar("".into()), span: key.span };
        (key, parts.next().map_or(nothing, |value| self.yaml(value)))
    }

    fn scalar(&self, pair: &Pair) -> Symbol {
        let Symbol { text, span } = self.symbol(pair);
        let quote = usize::from(pair.as_rule() == Rule::string);
        Symbol { text, span: Span::new(span.start + quote, span.end - quote) }
    }
}

/// A sign in ASCII, and without the spaces that `-> *` may have.
fn sign(text: &str) -> String {
    text.split_inclusive(|_| true).map(|character| ascii_spelling(character.trim())).collect()
}
