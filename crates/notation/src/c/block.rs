//! What a block holds: statements, declarations and directives.

use zpoly_sets::set::Name;

use super::expression::{Expression, Infix};

pub enum BlockItem {
    Expression(Expression),
    Declaration(Declaration),
    For(Box<For>),
    If {
        test: Expression,
        then: Vec<BlockItem>,
        otherwise: Vec<BlockItem>,
    },
    Block(Vec<BlockItem>),
    Comment(Name),
    /// Statements from the user's file. Their lines after the first start with `indentation` there.
    Verbatim {
        text: String,
        indentation: String,
    },
    /// `#if`, `#else` and `#endif`.
    Conditional {
        test: Expression,
        then: Vec<BlockItem>,
        otherwise: Vec<BlockItem>,
    },
    /// A macro: its name, or a call of it with its parameters, and its body.
    Define(Expression, Option<Expression>),
    /// Another directive, such as `undef` or `pragma`, and the words after it.
    Directive(&'static str, Vec<Expression>),
}

pub struct Declaration {
    /// The type, after any qualifiers and attributes.
    pub specifiers: Vec<Expression>,
    /// Each with its initial value, if it has one.
    pub declarators: Vec<(Expression, Option<Expression>)>,
}

pub struct For {
    /// A macro that stands before the loop, for a pragma.
    pub hint: Option<Expression>,
    pub start: Declaration,
    pub test: Expression,
    pub step: Expression,
    pub body: Vec<BlockItem>,
}

impl Declaration {
    /// `of_type declarator = value`
    pub fn single(of_type: Expression, declarator: Expression, value: Option<Expression>) -> Declaration {
        Declaration { specifiers: vec![of_type], declarators: vec![(declarator, value)] }
    }

    fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let declarators = self.declarators.iter().flat_map(|(declarator, value)| [declarator].into_iter().chain(value));
        self.specifiers.iter().chain(declarators)
    }
}

impl BlockItem {
    /// `target = value;`
    pub fn assignment(target: Expression, value: Expression) -> BlockItem {
        BlockItem::Expression(target.infix(Infix::Assign, value))
    }

    /// An `if` without `else`.
    pub fn when(test: Expression, then: Vec<BlockItem>) -> BlockItem {
        BlockItem::If { test, then, otherwise: Vec::new() }
    }

    /// Calls `visit` for each word in the expressions of this item and of those inside it.
    pub fn for_each_word(&self, visit: &mut dyn FnMut(&Name)) {
        let (expressions, blocks): (Vec<&Expression>, [&[BlockItem]; 2]) = match self {
            BlockItem::Expression(expression) => (vec![expression], [&[], &[]]),
            BlockItem::Declaration(declaration) => (declaration.expressions().collect(), [&[], &[]]),
            BlockItem::For(nest) => {
                let header = nest.hint.iter().chain(nest.start.expressions()).chain([&nest.test, &nest.step]);
                (header.collect(), [&nest.body, &[]])
            }
            BlockItem::If { test, then, otherwise } | BlockItem::Conditional { test, then, otherwise } => {
                (vec![test], [then, otherwise])
            }
            BlockItem::Block(items) => (Vec::new(), [items, &[]]),
            BlockItem::Comment(_) | BlockItem::Verbatim { .. } => return,
            BlockItem::Define(head, body) => ([head].into_iter().chain(body).collect(), [&[], &[]]),
            BlockItem::Directive(_, words) => (words.iter().collect(), [&[], &[]]),
        };
        expressions.into_iter().for_each(|expression| expression.for_each_word(visit));
        blocks.into_iter().flatten().for_each(|item| item.for_each_word(visit));
    }
}

impl From<Declaration> for BlockItem {
    fn from(declaration: Declaration) -> BlockItem {
        BlockItem::Declaration(declaration)
    }
}
