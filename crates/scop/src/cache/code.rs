//! Loops that make the accesses of a trace in their order, in machine integers.

use zpoly_loops::codegen::program::{self, AstNode, Comparison, Condition, Sum, Term};
use zpoly_loops::codegen::{Input, generate};
use zpoly_loops::tree::time;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Space};

use super::plain::{numbered_tuple, plain};
use super::trace::{Reference, Trace};
use crate::to_c::fits_long_long;

pub enum Step {
    Loop(Box<Loop>),
    If { test: Test, then: Vec<Step>, otherwise: Vec<Step> },
    Access(Box<Access>),
}

pub struct Loop {
    pub iterator: usize,
    pub first: Form,
    /// The iterator does not go beyond it.
    pub limit: Form,
    pub step: i64,
    pub body: Vec<Step>,
    /// Whether all iterations do the same.
    pub is_repetition: bool,
    /// Whether the body is only accesses that move by fixed strides.
    pub is_stream: bool,
}

pub struct Access {
    /// Counted from 1.
    pub array: u32,
    pub cells_per_line: i64,
    /// How many cells of the array lie before the cell.
    pub offset: Form,
    /// The last subscript and the length of a row, if the array has rows.
    pub column: Option<(Form, i64)>,
}

pub enum Test {
    /// The form is 0 or more.
    Holds(Form),
    All(Vec<Test>),
    Any(Vec<Test>),
}

/// A constant, multiples of iterators, and multiples of other terms.
pub struct Form {
    pub constant: i64,
    pub iterators: Vec<(i64, usize)>,
    pub others: Vec<(i64, Operation)>,
}

pub enum Operation {
    Floor(Form, i64),
    Remainder(Form, i64),
    Min(Vec<Form>),
}

/// The code for one part; `None` if a value may not fit into a machine integer.
pub fn of_part(trace: &Trace, part: usize) -> Result<Option<Vec<Step>>> {
    let own = trace.references.iter().enumerate().filter(|(_, reference)| reference.part == part);
    let schedule = plain(own.map(|(number, reference)| calls(trace, number, reference)).collect());
    let program = generate(Input::Map { schedule: &schedule, using: None }, None)?;
    Ok(steps(trace, &program.body).filter(|_| fits_long_long(&program, Vec::new())))
}

/// The schedule of a call for each access of `reference`. Its arguments are the moment, the column and the offset.
fn calls(trace: &Trace, number: usize, reference: &Reference) -> Relation {
    let (length, strides) = (trace.moments.length, trace.arrays[reference.array].strides());
    let (subscripts, dims) = (2 * length + 2, 2 * length + 2 + strides.len());
    let call = |cells: &Conjunct| {
        let mut set = cells.embedded(dims, |dim| if dim < length { dim } else { dim - length + subscripts });
        set.add_equality(Row::var(length) - Row::var(dims - 1));
        set.add_equality(Row::var(length + 1) - Row::from_terms((subscripts..).zip(strides.iter().cloned())));
        (0..length).for_each(|dim| set.add_equality(Row::var(length + 2 + dim) - Row::var(dim)));
        set.project_out(subscripts..dims).simplified()
    };
    let space = Space::map(numbered_tuple(number, length + 2), time(length));
    Relation::new(space, 0, reference.cells.disjuncts().iter().filter_map(call).collect())
}

fn steps(trace: &Trace, nodes: &[AstNode]) -> Option<Vec<Step>> {
    let mut code = Vec::new();
    for node in nodes {
        code.push(match node {
            AstNode::For(nest) => Step::Loop(Box::new(Loop::of(nest, steps(trace, &nest.body)?)?)),
            AstNode::If { condition, then, otherwise } => {
                Step::If { test: Test::of(condition)?, then: steps(trace, then)?, otherwise: steps(trace, otherwise)? }
            }
            AstNode::Call { name, arguments } => {
                let array = trace.references[name.as_ref()?.parse::<usize>().ok()?].array;
                let (layout, [column, offset]) = (&trace.arrays[array], arguments.last_chunk()?);
                Step::Access(Box::new(Access {
                    array: u32::try_from(array + 1).ok()?,
                    cells_per_line: small(&layout.cells_per_line)?,
                    offset: Form::of(offset)?,
                    column: match layout.sizes.last() {
                        Some(row) => Some((Form::of(column)?, small(row)?)),
                        None => None,
                    },
                }))
            }
            AstNode::Comment(_) => continue,
        });
    }
    Some(code)
}

/// A number to which a few others like it can be added.
fn small(number: &Int) -> Option<i64> {
    number.to_i64().filter(|_| number.bits() <= 60)
}

impl Loop {
    fn of(nest: &program::Loop, body: Vec<Step>) -> Option<Loop> {
        let Condition::Compare(_, comparison, end) = nest.condition.as_ref()? else { return None };
        let (iterator, mut limit) = (nest.iterator, Form::of(end)?);
        limit.constant -= i64::from(*comparison == Comparison::Less);
        let has_stride = |step: &Step| matches!(step, Step::Access(access) if access.offset.others.iter().all(|(_, it)| !it.uses(iterator)));
        Some(Loop {
            iterator,
            first: Form::of(&nest.first)?,
            limit,
            step: small(&nest.step)?,
            is_repetition: !body.iter().any(|step| step.uses(iterator)),
            is_stream: body.iter().all(has_stride),
            body,
        })
    }
}

impl Step {
    fn uses(&self, iterator: usize) -> bool {
        let any = |steps: &[Step]| steps.iter().any(|step| step.uses(iterator));
        match self {
            Step::Loop(inner) => inner.first.uses(iterator) || inner.limit.uses(iterator) || any(&inner.body),
            Step::If { test, then, otherwise } => test.uses(iterator) || any(then) || any(otherwise),
            Step::Access(access) => access.offset.uses(iterator),
        }
    }
}

impl Test {
    fn of(condition: &Condition) -> Option<Test> {
        let each = |conditions: &[Condition]| conditions.iter().map(Test::of).collect::<Option<_>>();
        let at_most = |low: &Sum, high: &Sum, gap: i64| {
            let difference = high.clone().plus(&Int::MINUS_ONE, low).plus(&Int::MINUS_ONE, &Int::from(gap).into());
            Form::of(&difference).map(Test::Holds)
        };
        match condition {
            Condition::All(conditions) => each(conditions).map(Test::All),
            Condition::Any(conditions) => each(conditions).map(Test::Any),
            Condition::Compare(left, Comparison::Less, right) => at_most(left, right, 1),
            Condition::Compare(left, Comparison::AtMost, right) => at_most(left, right, 0),
            Condition::Compare(left, Comparison::AtLeast, right) => at_most(right, left, 0),
            Condition::Compare(left, Comparison::Equal, right) => {
                Some(Test::All(vec![at_most(left, right, 0)?, at_most(right, left, 0)?]))
            }
        }
    }

    fn uses(&self, iterator: usize) -> bool {
        match self {
            Test::Holds(form) => form.uses(iterator),
            Test::All(tests) | Test::Any(tests) => tests.iter().any(|test| test.uses(iterator)),
        }
    }

    pub fn at(&self, iterators: &[i64]) -> bool {
        match self {
            Test::Holds(form) => form.at(iterators) >= 0,
            Test::All(tests) => tests.iter().all(|test| test.at(iterators)),
            Test::Any(tests) => tests.iter().any(|test| test.at(iterators)),
        }
    }
}

impl Form {
    /// Generated code has C's `/` and `%` only where rounding down would do the same.
    fn of(sum: &Sum) -> Option<Form> {
        let mut form = Form { constant: small(&sum.constant)?, iterators: Vec::new(), others: Vec::new() };
        let least = |operands: &[Sum], sign: Int| {
            operands
                .iter()
                .map(|it| Form::of(&Sum::default().plus(&sign, it)))
                .collect::<Option<_>>()
                .map(Operation::Min)
        };
        for (factor, term) in &sum.terms {
            let factor = small(factor)?;
            match term {
                Term::Parameter(_) => return None,
                Term::Iterator(iterator) => form.iterators.push((factor, *iterator)),
                Term::Floor(dividend, divisor) | Term::Quotient(dividend, divisor) => {
                    form.others.push((factor, Operation::Floor(Form::of(dividend)?, small(divisor)?)));
                }
                Term::Remainder(dividend, divisor) => {
                    form.others.push((factor, Operation::Remainder(Form::of(dividend)?, small(divisor)?)));
                }
                Term::Min(operands) => form.others.push((factor, least(operands, Int::ONE)?)),
                Term::Max(operands) => form.others.push((-factor, least(operands, Int::MINUS_ONE)?)),
            }
        }
        Some(form)
    }

    fn uses(&self, iterator: usize) -> bool {
        self.iterators.iter().any(|(_, it)| *it == iterator) || self.others.iter().any(|(_, it)| it.uses(iterator))
    }

    pub fn at(&self, iterators: &[i64]) -> i64 {
        let mut value = self.constant;
        for (factor, iterator) in &self.iterators {
            value += factor * iterators[*iterator];
        }
        for (factor, operation) in &self.others {
            value += factor
                * match operation {
                    Operation::Floor(dividend, divisor) => dividend.at(iterators).div_euclid(*divisor),
                    Operation::Remainder(dividend, divisor) => dividend.at(iterators).rem_euclid(*divisor),
                    Operation::Min(operands) => operands.iter().fold(i64::MAX, |least, it| least.min(it.at(iterators))),
                };
        }
        value
    }
}

impl Operation {
    fn uses(&self, iterator: usize) -> bool {
        match self {
            Operation::Floor(dividend, _) | Operation::Remainder(dividend, _) => dividend.uses(iterator),
            Operation::Min(operands) => operands.iter().any(|operand| operand.uses(iterator)),
        }
    }
}
