//! Generated loops as C.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use zpoly_loops::codegen::program::{AstNode, Comparison, Condition, Program, Sum, Term};
use zpoly_sets::num::Int;
use zpoly_sets::set::Name;

use super::block::{BlockItem, Declaration, For};
use super::expression::{Expression, Infix};
use super::names::identifiers;
use super::print::{Layout, printed};

/// iscc's names for the functions that C lacks: the quotient rounded down, the minimum and the maximum.
pub const HELPERS: [&str; 3] = ["floord", "min", "max"];

/// What stands in C for the parameters, the iterators and the [`HELPERS`] of one program.
#[derive(Clone)]
pub struct Vocabulary {
    pub parameters: Vec<Expression>,
    pub iterators: Vec<Expression>,
    pub iterator_type: Expression,
    pub helpers: [Name; 3],
}

/// Makes the statement for a call, from its name and its arguments.
type CallWriter<'a> = &'a dyn Fn(Option<&Name>, Vec<Expression>) -> BlockItem;

/// One statement or a block, laid out as iscc does.
pub fn iscc_code(program: &Program) -> String {
    let called =
        program.nodes().filter_map(|node| if let AstNode::Call { name, .. } = node { name.as_ref() } else { None });
    let called: BTreeSet<&Name> = called.collect();
    let spelled = identifiers(&program.params.iter().chain(called.iter().copied()).collect::<Vec<_>>());
    let (parameters, functions) = spelled.split_at(program.params.len());
    let functions: FxHashMap<&Name, Name> =
        called.into_iter().zip(functions.iter().map(|it| Name::from(&**it))).collect();
    let taken: FxHashSet<&String> = spelled.iter().collect();
    // `c0`, or `c0_0` if the user has a `c0`.
    let iterator = |number: usize| {
        let mut names = [format!("c{number}")].into_iter().chain((0..).map(|attempt| format!("c{number}_{attempt}")));
        Expression::word(names.find(|name| !taken.contains(name)).unwrap_or_default())
    };
    let vocabulary = Vocabulary {
        parameters: parameters.iter().map(|name| Expression::word(&**name)).collect(),
        iterators: (0..program.iterators()).map(iterator).collect(),
        iterator_type: Expression::word("int"),
        helpers: HELPERS.map(Name::from),
    };
    let items = vocabulary.items(&program.body, &|name, arguments| {
        BlockItem::Expression(Expression::Call(name.map(|name| functions[name].clone()).unwrap_or_default(), arguments))
    });
    printed(&if items.len() == 1 { items } else { vec![BlockItem::Block(items)] }, Layout::Iscc)
}

impl Vocabulary {
    pub fn items(&self, code: &[AstNode], call: CallWriter) -> Vec<BlockItem> {
        code.iter().map(|node| self.item(node, call)).collect()
    }

    fn item(&self, node: &AstNode, call: CallWriter) -> BlockItem {
        match node {
            AstNode::For(nest) => {
                let (iterator, first) = (&self.iterators[nest.iterator], self.value(&nest.first));
                BlockItem::For(Box::new(For {
                    hint: None,
                    start: Declaration::single(self.iterator_type.clone(), iterator.clone(), Some(first)),
                    test: nest.condition.as_ref().map_or(Expression::number(1), |condition| self.test(condition)),
                    step: iterator.clone().infix(Infix::AddTo, Expression::Number(nest.step.clone())),
                    body: self.items(&nest.body, call),
                }))
            }
            AstNode::If { condition, then, otherwise } => BlockItem::If {
                test: self.test(condition),
                then: self.items(then, call),
                otherwise: self.items(otherwise, call),
            },
            AstNode::Call { name, arguments } => {
                call(name.as_ref(), arguments.iter().map(|it| self.value(it)).collect())
            }
            AstNode::Comment(text) => BlockItem::Comment(text.clone()),
        }
    }

    pub fn test(&self, condition: &Condition) -> Expression {
        let joined = |operator, tests: &[Condition]| Expression::joined(operator, tests.iter().map(|it| self.test(it)));
        match condition {
            Condition::Compare(left, comparison, right) => {
                self.value(left).infix((*comparison).into(), self.value(right))
            }
            Condition::All(tests) => joined(Infix::And, tests).unwrap_or(Expression::number(1)),
            Condition::Any(tests) => joined(Infix::Or, tests).unwrap_or(Expression::number(0)),
        }
    }

    pub fn value(&self, sum: &Sum) -> Expression {
        let has_constant = !sum.constant.is_zero();
        let product = |(factor, term): &(Int, Term)| {
            let is_enclosed = matches!(term, Term::Remainder(..)) && (sum.terms.len() > 1 || has_constant);
            (factor.clone(), Some(if is_enclosed { self.term(term).parenthesized() } else { self.term(term) }))
        };
        Expression::sum(sum.terms.iter().map(product).chain(has_constant.then(|| (sum.constant.clone(), None))))
    }

    fn term(&self, term: &Term) -> Expression {
        let [floor, min, max] = &self.helpers;
        match term {
            Term::Parameter(index) => self.parameters[*index].clone(),
            Term::Iterator(number) => self.iterators[*number].clone(),
            Term::Floor(dividend, divisor) => {
                Expression::call(floor.clone(), [self.value(dividend), Expression::Number(divisor.clone())])
            }
            Term::Quotient(dividend, divisor) => self.division(dividend, Infix::Divide, divisor),
            Term::Remainder(dividend, divisor) => self.division(dividend, Infix::Remainder, divisor),
            Term::Min(operands) => self.extreme(min, operands),
            Term::Max(operands) => self.extreme(max, operands),
        }
    }

    fn division(&self, dividend: &Sum, operator: Infix, divisor: &Int) -> Expression {
        let dividend = match self.value(dividend) {
            name @ Expression::Word(_) => name,
            other => other.parenthesized(),
        };
        dividend.infix(operator, Expression::Number(divisor.clone()))
    }

    /// `min(min(a, b), c)`, since the helpers take two arguments.
    fn extreme(&self, helper: &Name, operands: &[Sum]) -> Expression {
        let pair = |left, right: &Sum| Expression::call(helper.clone(), [left, self.value(right)]);
        operands[1..].iter().fold(self.value(&operands[0]), pair)
    }
}

impl From<Comparison> for Infix {
    fn from(comparison: Comparison) -> Infix {
        match comparison {
            Comparison::Less => Infix::Less,
            Comparison::AtMost => Infix::AtMost,
            Comparison::Equal => Infix::Equal,
            Comparison::AtLeast => Infix::AtLeast,
        }
    }
}
