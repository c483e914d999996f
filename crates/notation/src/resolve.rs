//! Gives the words of an expression their roles, and the expression its shape.
//!
//! Only iscc's words are reserved, so `M (S)^2` applies a map and `empty (M)^2` does not. The parser settles every
//! expression that is the same whatever its words are. It leaves the others `Unresolved`, and they are settled when
//! they run: a variable wins over an operator of the same name.

use std::cell::Cell;

use super::source::MAX_DEPTH;
use super::syntax::{Expr, ExprKind, Item, Postfix, Problem, Source, Span, Symbol};
use super::words::{INFIX_WORDS, is_keyword, is_name_start};

/// How tightly an operator binds, from the loosest on. A postfix binds tighter than all of them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Or,
    And,
    Not,
    Range,
    /// The other binary operators, which the evaluator groups once it knows the types of their operands.
    Chain,
    Prefix,
}

impl Binding {
    fn of_infix(operator: &str) -> Binding {
        match operator {
            "or" => Binding::Or,
            "and" => Binding::And,
            ".." => Binding::Range,
            _ => Binding::Chain,
        }
    }

    fn of_prefix(operator: &str) -> Binding {
        match operator {
            // These take the whole rest.
            "explain" | "plot" | "table" | "typeof" | "vertices" | "where" | "why" => Binding::Or,
            "not" => Binding::Not,
            _ => Binding::Prefix,
        }
    }
}

/// `expr` with its outermost shape settled, where `is_variable` tells which words are variables.
pub fn resolve(expr: &Expr, source: &Source, is_variable: &dyn Fn(&str) -> bool) -> Result<Expr, Problem> {
    let ExprKind::Unresolved(items) = &*expr.kind else { return Ok(expr.clone()) };
    let resolved = Resolver { items, source, is_variable, deepest: 0 }.expression(Binding::Or, 0)?;
    Ok(Expr { span: expr.span, ..resolved })
}

/// The expression that `items` make, and how deep it is. It is `Unresolved` if any variable could change it.
pub(super) fn resolve_neutrally(items: Vec<Item>, source: &Source) -> Result<(Expr, usize), Problem> {
    let depends_on_variables = Cell::new(false);
    let is_variable = |_: &str| {
        depends_on_variables.set(true);
        false
    };
    let mut resolver = Resolver { items: &items, source, is_variable: &is_variable, deepest: 0 };
    let expr = resolver.expression(Binding::Or, 0)?;
    let depth = resolver.deepest;
    Ok((if depends_on_variables.get() { Expr::new(ExprKind::Unresolved(items), expr.span) } else { expr }, depth))
}

struct Resolver<'a> {
    /// Those that are still to be read.
    items: &'a [Item],
    source: &'a Source,
    is_variable: &'a dyn Fn(&str) -> bool,
    deepest: usize,
}

impl<'a> Resolver<'a> {
    /// Reads operands and the operators between them that bind at least as tightly as `loosest`.
    fn expression(&mut self, loosest: Binding, depth: usize) -> Result<Expr, Problem> {
        let mut left = self.operand(depth)?;
        while let Some(binding) = self.next_infix()?.map(|(_, binding)| binding).filter(|binding| *binding >= loosest) {
            let tighter = match binding {
                Binding::Or => Binding::And,
                Binding::And => Binding::Not,
                Binding::Range => Binding::Chain,
                _ => Binding::Prefix,
            };
            let mut rest = Vec::new();
            while let Some((operator, _)) = self.next_infix()?.filter(|(_, next)| *next == binding) {
                self.items = &self.items[1..];
                rest.push((operator.clone(), self.expression(tighter, depth)?));
            }
            left = joined(left, binding, rest)?;
        }
        Ok(left)
    }

    fn next_infix(&self) -> Result<Option<(&'a Symbol, Binding)>, Problem> {
        match self.items {
            [] => Ok(None),
            [Item::Word(word), _, ..] if is_infix(word) => Ok(Some((word, Binding::of_infix(&word.text)))),
            [other, ..] => Err(self.expected("an operator", other)),
        }
    }

    fn operand(&mut self, depth: usize) -> Result<Expr, Problem> {
        let (first, after) = self.items.split_first().expect("an operator is never the last item");
        self.descend(first, depth)?;
        self.items = after;
        let primary = match (first, after) {
            (Item::Word(minus), [Item::Operand(constant), after @ ..])
                if let ("-", ExprKind::Integer(value)) = (&*minus.text, &*constant.kind) =>
            {
                self.items = after;
                Expr::new(ExprKind::Integer(-value), minus.span.to(constant.span))
            }
            (Item::Word(word), _) if self.is_prefix(word)? => return self.prefixed(word, depth),
            (Item::Word(word), _) if is_name(word) => Expr::new(ExprKind::Name(word.text.clone()), word.span),
            (Item::Operand(operand) | Item::Parentheses { group: operand, .. }, _) => operand.clone(),
            _ => return Err(self.expected("an operand", first)),
        };
        self.with_postfixes(primary, depth)
    }

    fn prefixed(&mut self, operator: &Symbol, depth: usize) -> Result<Expr, Problem> {
        let mut path = None;
        if let [Item::Path(name), after @ ..] = self.items {
            (path, self.items) = (Some(name.clone()), after);
        }
        let operand = self.expression(Binding::of_prefix(&operator.text), depth + 1)?;
        let span = operator.span.to(operand.span);
        Ok(Expr::new(ExprKind::Prefix { operator: operator.clone(), path, operand }, span))
    }

    fn with_postfixes(&mut self, mut base: Expr, mut depth: usize) -> Result<Expr, Problem> {
        while let [next, after @ ..] = self.items {
            let span = base.span.to(span_of(next));
            let kind = match next {
                Item::Parentheses { arguments, .. } => ExprKind::Call { callee: base, arguments: arguments.clone() },
                Item::Postfix(Postfix::Index(index), _) => ExprKind::Index { list: base, index: index.clone() },
                Item::Postfix(Postfix::Exponent(power), _) => ExprKind::Power { base, exponent: power.clone() },
                Item::Postfix(Postfix::Closure(operator), _) => ExprKind::Closure { base, operator },
                _ => break,
            };
            self.descend(next, depth)?;
            (base, self.items, depth) = (Expr::new(kind, span), after, depth + 1);
        }
        Ok(base)
    }

    /// Whether `word`, which stands where an operand has to start, is an operator on what comes next.
    fn is_prefix(&self, word: &Symbol) -> Result<bool, Problem> {
        let [next, after @ ..] = self.items else { return Ok(false) };
        if &*word.text == "-" || is_keyword(&word.text) {
            return Ok(!INFIX_WORDS.contains(&&*word.text));
        }
        let gap = self.source.between(word.span, span_of(next));
        let is_variable = |word: &Symbol| (self.is_variable)(&word.text);
        let reaches_far = Binding::of_prefix(&word.text) < Binding::Prefix;
        Ok(match next {
            Item::Postfix(..) => false,
            // `empty (M^-1)(S)` is a prefix form, and `reads(P)(S)` a call that is then applied.
            Item::Parentheses { .. } => {
                let has_postfix = matches!(after, [Item::Postfix(..) | Item::Parentheses { .. }, ..]);
                (reaches_far || has_postfix && !gap.is_empty() && !is_list(next)) && !is_variable(word)
            }
            Item::Word(sign) if !is_name(sign) => reaches_far && &*sign.text == "-" && !is_variable(word),
            Item::Word(infix) if is_infix(infix) => match after {
                // `simplify union(A, B)`
                [list, ..] if is_list(list) => !matches!(&*infix.text, "and" | "or"),
                _ if is_keyword(&infix.text) => false,
                [Item::Word(minus), ..] if &*minus.text == "-" => is_variable(infix),
                [Item::Word(sign), ..] if !is_name(sign) => true,
                [Item::Word(reserved), ..] if is_infix(reserved) && is_keyword(&reserved.text) => {
                    !after.get(1).is_some_and(is_list)
                }
                [] | [Item::Postfix(..), ..] => true,
                // To iscc, `mod` is no more than a name here.
                [Item::Parentheses { .. }, ..] if &*infix.text == "mod" => is_variable(infix),
                _ => is_variable(infix) && !is_variable(word),
            },
            _ if gap.contains('\n') && is_variable(word) => return Err(Problem::missing_semicolon(word.span)),
            _ => true,
        })
    }

    fn descend(&mut self, item: &Item, depth: usize) -> Result<(), Problem> {
        self.deepest = self.deepest.max(depth);
        if depth > MAX_DEPTH { Err(Problem::too_deep(span_of(item))) } else { Ok(()) }
    }

    fn expected(&self, what: &str, found: &Item) -> Problem {
        let span = span_of(found);
        Problem::new(span, format!("expected {what}, but found `{}`", self.source.slice(span)))
    }
}

/// The operands of a run of operators that bind alike, as one expression.
fn joined(first: Expr, binding: Binding, mut rest: Vec<(Symbol, Expr)>) -> Result<Expr, Problem> {
    let span = rest.last().map_or(first.span, |(_, last)| first.span.to(last.span));
    let kind = match binding {
        Binding::Or | Binding::And => {
            let operands = [first].into_iter().chain(rest.into_iter().map(|(_, operand)| operand)).collect();
            if binding == Binding::Or { ExprKind::Or(operands) } else { ExprKind::And(operands) }
        }
        Binding::Range if rest.len() > 1 => {
            let problem = Problem::new(rest[1].0.span, "a range has only two ends");
            return Err(problem.with_help("for a step, write `(2 * k for k in 0..4)`"));
        }
        Binding::Range => ExprKind::Range { first, last: rest.remove(0).1 },
        _ => ExprKind::Chain { first, rest },
    };
    Ok(Expr::new(kind, span))
}

fn is_name(word: &Symbol) -> bool {
    word.text.bytes().next().is_some_and(is_name_start)
}

fn is_infix(word: &Symbol) -> bool {
    !is_name(word) || INFIX_WORDS.contains(&&*word.text)
}

fn is_list(item: &Item) -> bool {
    matches!(item, Item::Parentheses { arguments, .. } if arguments.len() > 1)
}

fn span_of(item: &Item) -> Span {
    match item {
        Item::Word(word) | Item::Path(word) => word.span,
        Item::Operand(operand) | Item::Parentheses { group: operand, .. } => operand.span,
        Item::Postfix(_, span) => *span,
    }
}
