//! Builds expressions.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::builder::{Binding, Builder, Node, Rule, children};
use super::literals::integer;
use crate::from_c::affine::bytes_of;
use crate::from_c::library;
use crate::from_c::program::{Definition, Usage};
use crate::from_c::syntax::{Binary, Comparison, Expr, ExprKind, Unary};
use crate::from_c::token::Tokens;
use crate::from_c::types::{IntegerType, Type, TypeKind};

/// How many operands and operators may stand in an expression and the parentheses around it.
const LONGEST_EXPRESSION: usize = 4000;

/// From the loosest to the tightest.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    use Rule::*;
    let loosest = PrattParser::new().op(Op::infix(comma, Assoc::Left));
    let loosest = loosest.op(Op::infix(assign, Assoc::Right)).op(Op::infix(choice, Assoc::Right));
    [or, and, bit_or, bit_xor, bit_and, equality, order, shift, sum, product]
        .into_iter()
        .fold(loosest, |parser, rule| parser.op(Op::infix(rule, Assoc::Left)))
        .op(Op::prefix(prefix) | Op::prefix(cast))
        .op(Op::postfix(postfix) | Op::postfix(index) | Op::postfix(call) | Op::postfix(member))
});

impl Builder<'_> {
    /// An expression that is no part of another, from an `expression`, an `assignment` or a `list`.
    pub fn full_expression(&mut self, node: Node) -> Expr {
        let expression = self.expression(node);
        self.note_usages(&expression, Some(Usage::Read));
        expression
    }

    fn expression(&mut self, node: Node) -> Expr {
        let tokens = self.tokens(&node);
        if node.as_rule() == Rule::list {
            return Expr {
                kind: ExprKind::List(node.into_inner().map(|item| self.expression(item)).collect()),
                tokens,
            };
        }
        let length = node.clone().into_inner().len();
        if self.depth + length > LONGEST_EXPRESSION {
            self.note_unknown(&tokens);
            return Expr { kind: ExprKind::Refused("an expression with thousands of operators"), tokens };
        }
        self.depth += length;
        let builder = RefCell::new(&mut *self);
        let expression = PRECEDENCE
            .map_primary(|node| builder.borrow_mut().primary(node))
            .map_prefix(|operator, operand| builder.borrow_mut().prefix(operator, operand))
            .map_postfix(|operand, operator| builder.borrow_mut().postfix(operand, operator))
            .map_infix(|left, operator, right| builder.borrow_mut().infix(left, operator, right))
            .parse(node.into_inner());
        self.depth -= length;
        expression
    }

    fn primary(&mut self, node: Node) -> Expr {
        let (tokens, word) = (self.tokens(&node), self.word(&node));
        let kind = match node.as_rule() {
            Rule::expression => return Expr { tokens: tokens.start - 1..tokens.end + 1, ..self.expression(node) },
            Rule::number => {
                integer(&word).map_or(ExprKind::Literal, |(value, of_type)| ExprKind::Integer(value, of_type))
            }
            Rule::string => ExprKind::Literal,
            Rule::variable => self.name(word, tokens.start),
            Rule::size_of_type => {
                let [typed] = children(node);
                let of_type = self.type_of(typed);
                if self.program.mentioned_in(&tokens).next().is_some() {
                    ExprKind::Refused("the size of a type that depends on a variable")
                } else {
                    self.size_of(Some(&of_type).filter(|_| &*word == "sizeof"))
                }
            }
            rule => {
                self.note_unknown(&tokens);
                ExprKind::Refused(if rule == Rule::compound { "a compound literal" } else { "a statement expression" })
            }
        };
        Expr { kind, tokens }
    }

    fn name(&mut self, word: Rc<str>, token: usize) -> ExprKind {
        self.assume(&word);
        match self.lookup(&word).cloned() {
            Some(Binding::Variable(variable)) => {
                self.note_mention(token, variable);
                return ExprKind::Variable(variable);
            }
            Some(Binding::Enumerator(value, definition)) => {
                self.program.references.insert(token, Definition::Tokens(definition));
                return value.map_or(ExprKind::Literal, |value| ExprKind::Integer(value, IntegerType::INT));
            }
            // Whoever gets the function may call it.
            Some(Binding::Function) => _ = self.program.calls.insert(token, word),
            Some(Binding::Type(..)) => self.misread = Some(token),
            None if library::is_constant(&word, &self.program.system_headers) => {}
            None => {
                self.program.undeclared.insert(token);
                return ExprKind::Undeclared;
            }
        }
        ExprKind::Literal
    }

    fn prefix(&mut self, operator: Node, operand: Expr) -> Expr {
        let (tokens, operand) = (self.tokens(&operator).start..operand.tokens.end, Box::new(operand));
        let kind = match &*self.word(&operator) {
            "(" => {
                let [typed] = children(operator);
                ExprKind::Cast(self.type_of(typed), operand)
            }
            "+" => ExprKind::Unary(Unary::Plus, operand),
            "-" => ExprKind::Unary(Unary::Minus, operand),
            "!" => ExprKind::Unary(Unary::Not, operand),
            "~" => ExprKind::Unary(Unary::Complement, operand),
            "*" => ExprKind::Index(operand, None),
            "&" => {
                self.note_target(&operand, true);
                ExprKind::Address(operand)
            }
            "sizeof" => self.size_of_value(&operand),
            step => self.step(operand, step, false),
        };
        Expr { kind, tokens }
    }

    fn postfix(&mut self, operand: Expr, operator: Node) -> Expr {
        let tokens = operand.tokens.start..self.tokens(&operator).end;
        let (word, mut operand) = (self.word(&operator), Box::new(operand));
        let kind = match operator.as_rule() {
            Rule::index => {
                let [subscript] = children(operator);
                ExprKind::Index(operand, Some(Box::new(self.expression(subscript))))
            }
            Rule::member => {
                if &*word == "->" {
                    operand = Box::new(Expr { tokens: operand.tokens.clone(), kind: ExprKind::Index(operand, None) });
                }
                ExprKind::Member(operand, self.program.tokens[tokens.end - 1].text.clone())
            }
            Rule::call => self.call(&operand, operator, &tokens),
            _ => self.step(operand, &word, true),
        };
        Expr { kind, tokens }
    }

    fn call(&mut self, callee: &Expr, arguments: Node, tokens: &Tokens) -> ExprKind {
        let arguments = arguments.into_inner().map(|argument| self.expression(argument)).collect();
        let name = match &callee.kind {
            ExprKind::Literal | ExprKind::Undeclared => {
                // Parentheses may stand around the name.
                let token = callee.tokens.start + callee.tokens.len() / 2;
                self.program.undeclared.remove(&token);
                Some(self.program.tokens[token].text.clone())
            }
            ExprKind::Variable(_) => Some("".into()),
            ExprKind::Index(pointer, None) if matches!(pointer.kind, ExprKind::Variable(_)) => Some("".into()),
            _ => None,
        };
        self.program.calls.insert(tokens.start, name.clone().unwrap_or_default());
        name.map_or(ExprKind::Refused("a call of a computed function"), |name| ExprKind::Call(name, arguments))
    }

    fn infix(&mut self, left: Expr, operator: Node, right: Expr) -> Expr {
        let (tokens, word) = (left.tokens.start..right.tokens.end, self.word(&operator));
        let (left, right) = (Box::new(left), Box::new(right));
        let kind = match operator.as_rule() {
            Rule::choice => {
                let [then] = children(operator);
                ExprKind::Conditional(left, Box::new(self.expression(then)), right)
            }
            Rule::assign => {
                self.note_target(&left, false);
                ExprKind::Assign(word.strip_suffix('=').and_then(binary), left, right)
            }
            _ => ExprKind::Binary(binary(&word).expect("the grammar has no other operator"), left, right),
        };
        Expr { kind, tokens }
    }

    fn step(&mut self, target: Box<Expr>, operator: &str, is_postfix: bool) -> ExprKind {
        self.note_target(&target, false);
        ExprKind::Step { target, amount: if operator == "++" { 1 } else { -1 }, is_postfix }
    }

    /// Notes that `target` is assigned to, or that its address is taken.
    fn note_target(&mut self, target: &Expr, takes_address: bool) {
        match &target.kind {
            ExprKind::Variable(variable) => self.note_change(target.tokens.start, *variable, takes_address),
            ExprKind::Member(record, _) => self.note_target(record, takes_address),
            _ => {}
        }
    }

    /// `sizeof` evaluates its operand only if that is an array of variable length.
    fn size_of_value(&mut self, operand: &Expr) -> ExprKind {
        let (program, tokens) = (&self.program, &operand.tokens);
        let is_active = program.calls.range(tokens.clone()).next().is_some()
            || program.tokens[tokens.clone()]
                .iter()
                .any(|token| token.is_any(&["++", "--"]) || token.text.ends_with('='));
        if is_active {
            self.note_unknown(tokens);
            return ExprKind::Refused("a `sizeof` of an expression with effects");
        }
        // An array parameter is a pointer.
        let is_pointer = matches!(operand.kind, ExprKind::Variable(it) if program.variables[it].is_pointer());
        let size = self.size_of(program.type_of(operand).filter(|_| !is_pointer));
        for (&token, _) in self.program.mentions.range(tokens.clone()) {
            self.program.usages.insert(token, Usage::Read);
        }
        size
    }

    /// What `sizeof` gives. If the size is not known, it is still a constant.
    fn size_of(&self, of_type: Option<&Type>) -> ExprKind {
        // That of `long double` differs too much between machines.
        let is_known = |it: &&Type| !matches!(it.element().kind, TypeKind::Floating(16..));
        let size = of_type.filter(is_known).and_then(|of_type| bytes_of(&self.program, of_type));
        size.map_or(ExprKind::Literal, |size| ExprKind::Integer(size, IntegerType::SIZE))
    }
}

fn binary(operator: &str) -> Option<Binary> {
    Some(match operator {
        "+" => Binary::Add,
        "-" => Binary::Subtract,
        "*" => Binary::Multiply,
        "/" => Binary::Divide,
        "%" => Binary::Remainder,
        "<<" => Binary::ShiftLeft,
        ">>" => Binary::ShiftRight,
        "&" => Binary::BitAnd,
        "|" => Binary::BitOr,
        "^" => Binary::BitXor,
        "<" => Binary::Compare(Comparison::Less),
        "<=" => Binary::Compare(Comparison::LessEqual),
        ">" => Binary::Compare(Comparison::Greater),
        ">=" => Binary::Compare(Comparison::GreaterEqual),
        "==" => Binary::Compare(Comparison::Equal),
        "!=" => Binary::Compare(Comparison::NotEqual),
        "&&" => Binary::And,
        "||" => Binary::Or,
        "," => Binary::Comma,
        _ => return None,
    })
}
