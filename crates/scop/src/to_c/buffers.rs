//! The copies of a temporary on the heap: a dense array, with one copy or one such array for each thread.

use zpoly_notation::c::{BlockItem, Declaration, Expression, Infix, Prefix};
use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

use super::names::{Macro, Names, variables};
use super::overlaps::ADDRESS;
use super::parameters::once_if;
use super::plan::Plan;
use super::storage::{Temporary, is_number, with_sizes};
use crate::model::Action;
use crate::source::{Scope, Variable};

/// Several copies may take so many bytes together. The original loops need only one, so they run otherwise.
const LARGEST_BUFFER: i64 = (1 << 31) - 1;

/// The least alignment of a copy: that of a local array, or a cache line, so that no two threads write to one.
const ALIGNMENT: i64 = 16;
const ALIGNMENT_FOR_THREADS: i64 = 64;

pub struct Buffer {
    /// What was allocated, and the first copy in it.
    memory: Expression,
    start: Expression,
    /// The name of the variable's type, and of the bytes from one copy to the next. Plain numbers need neither.
    padded: Option<[Expression; 2]>,
    axes: Vec<Axis>,
    pub is_per_thread: bool,
}

/// A subscript of a buffer.
struct Axis {
    /// The coordinate of the statements that gives it.
    counter: usize,
    /// The set of the values that this takes.
    values: Union,
    /// The names for the least of them, and for their number.
    least: Expression,
    count: Expression,
}

impl Buffer {
    /// Each of `axes` is a coordinate of the statements, with the set of its values.
    pub fn new(variable: &Variable, axes: Vec<(usize, Union)>, is_per_thread: bool, names: &mut Names) -> Buffer {
        let start = names.fresh(&format!("all_{}", variable.c_name));
        let mut name = |what: &str| names.fresh(&format!("{start}_{what}"));
        let is_plain = is_number(variable) && variable.alignment.is_none();
        let (memory, padded) = (name("memory"), (!is_plain).then(|| ["type", "stride"].map(&mut name)));
        let axis = |(counter, values)| Axis {
            counter,
            values,
            least: name(&format!("least{counter}")),
            count: name(&format!("count{counter}")),
        };
        Buffer { memory, padded, axes: axes.into_iter().map(axis).collect(), is_per_thread, start }
    }

    /// The copy for a thread, and for the instance whose coordinates `counter` gives.
    pub fn copy(&self, thread: Option<Expression>, counter: &dyn Fn(usize) -> Expression) -> Expression {
        let index = self.axes.iter().fold(thread, |outer, axis| {
            let own = counter(axis.counter).infix(Infix::Minus, axis.least.clone());
            let outer = outer.map(|outer| outer.infix(Infix::Times, axis.count.clone()));
            Expression::joined(Infix::Plus, outer.into_iter().chain([own]))
        });
        let Some([of_type, stride]) = &self.padded else {
            return self.start.clone().subscript(index.unwrap_or(Expression::number(0)));
        };
        let offset = index.map(|index| index.infix(Infix::Times, stride.clone()));
        let address = offset.into_iter().fold(self.start.clone(), |start, offset| start.infix(Infix::Plus, offset));
        address.cast("void *").cast(&format!("{of_type} *")).prefixed(Prefix::Pointer)
    }

    /// The type of a copy.
    pub fn of_type(&self, variable: &Variable) -> Expression {
        self.padded.as_ref().map_or_else(|| element_type(variable), |[of_type, _]| of_type.clone())
    }

    fn alignment(&self, variable: &Variable, names: &Names) -> Expression {
        let least = Expression::number(if self.is_per_thread { ALIGNMENT_FOR_THREADS } else { ALIGNMENT });
        let of_type = Expression::call("__alignof__", [element_type(variable)]);
        let own = variable.element_size.is_none().then_some(of_type).into_iter();
        let own = own.chain(variable.alignment.as_deref().map(Expression::word));
        own.fold(least, |least, own| names.max(least, own.parenthesized().cast("int")))
    }
}

fn element_type(variable: &Variable) -> Expression {
    Expression::word(&*variable.element_type)
}

/// Code that allocates each buffer if the new loops may run, and clears their flag if it cannot.
pub fn allocations(plan: &Plan, names: &mut Names) -> Result<Vec<BlockItem>> {
    let (mut code, bytes) = (Vec::new(), names.fresh("bytes"));
    if plan.has_copies_per_thread() {
        code.push(variables("const int", [(names.reserved("threads"), names.use_of(Macro::ThreadCount))]));
    }
    for (temporary, buffer) in plan.buffers() {
        let (zero, one) = (|| Expression::number(0), || Expression::number(1));
        code.push(variables("void", [(buffer.memory.clone().prefixed(Prefix::Pointer), zero())]));
        let axes = buffer.axes.iter().flat_map(|axis| [(axis.least.clone(), zero()), (axis.count.clone(), one())]);
        code.push(variables("long long", axes.chain(buffer.padded.iter().map(|[_, stride]| (stride.clone(), zero())))));
        let variable = &plan.source.variables[temporary.variable];
        if variable.scope != Scope::Outside && !variable.sizes.is_empty() && variable.bytes.is_none() {
            // Its sizes need to make sense only if the original loops reach its declaration.
            let domains = temporary.statements.iter().flat_map(|&at| &plan.scop.statements[at].domain);
            let reached = once_if(&plan.scop.union_of(domains))?;
            let tests = names.for_each_point(&reached, &plan.scop.context.value, &|_| names.set_safe(true))?;
            code.push(BlockItem::when(names.is_safe(), [names.set_safe(false)].into_iter().chain(tests).collect()));
        }
        code.push(BlockItem::when(names.is_safe(), allocation(plan, temporary, buffer, &bytes, names)?));
    }
    Ok(code)
}

fn allocation(
    plan: &Plan,
    temporary: &Temporary,
    buffer: &Buffer,
    bytes: &Expression,
    names: &Names,
) -> Result<Vec<BlockItem>> {
    let (variable, context) = (&plan.source.variables[temporary.variable], &plan.scop.context.value);
    let (mut code, one) = (Vec::new(), || Expression::number(1));
    for Axis { values, least, count, .. } in &buffer.axes {
        let values = values.coalesce()?;
        let set_least = |mut at: Vec<Expression>| BlockItem::assignment(least.clone(), at.remove(0));
        let set_count = |mut at: Vec<Expression>| {
            BlockItem::assignment(
                count.clone(),
                at.remove(0).infix(Infix::Minus, least.clone()).infix(Infix::Plus, one()),
            )
        };
        code.extend(names.for_each_point(&values.lexmin()?, context, &set_least)?);
        code.extend(names.for_each_point(&values.lexmax()?, context, &set_count)?);
    }
    let mut size = Expression::call("sizeof", [with_sizes(variable, element_type(variable))]);
    let mut allocated = bytes.clone();
    if let Some([_, stride]) = &buffer.padded {
        let alignment = || buffer.alignment(variable, names);
        let units = size.infix(Infix::Divide, alignment()).infix(Infix::Plus, one());
        code.push(BlockItem::assignment(stride.clone(), units.infix(Infix::Times, alignment())));
        (size, allocated) = (stride.clone(), allocated.infix(Infix::Plus, alignment()));
    }
    code.push(variables("long long", [(bytes.clone(), size)]));
    let threads = buffer.is_per_thread.then(|| names.reserved("threads"));
    for count in buffer.axes.iter().map(|axis| axis.count.clone()).chain(threads) {
        let room = Expression::number(LARGEST_BUFFER).infix(Infix::Divide, bytes.clone());
        code.push(names.unsafe_if(count.clone().infix(Infix::Greater, room)));
        let product = BlockItem::Expression(bytes.clone().infix(Infix::MultiplyBy, count));
        code.push(BlockItem::when(names.is_safe(), vec![product]));
    }
    // A statement that only may write a number loads it first, so that has to be a value of its type.
    let may_write = |&at: &usize| plan.accesses(temporary, at).any(|access| access.action == Action::MayWrite);
    let call = match is_number(variable) && temporary.statements.iter().any(may_write) {
        true => Expression::call("__builtin_calloc", [allocated, one()]),
        false => Expression::call("__builtin_malloc", [allocated]),
    };
    let allocate = plan.keeping_errno(names, vec![BlockItem::assignment(buffer.memory.clone(), call)]);
    code.push(BlockItem::when(names.is_safe(), allocate));
    code.push(names.unsafe_if(buffer.memory.clone().prefixed(Prefix::Not)));
    Ok(code)
}

/// The declarations through which the new loops reach the copies.
pub fn views(plan: &Plan, names: &Names) -> Vec<BlockItem> {
    let mut code = Vec::new();
    for (temporary, buffer) in plan.buffers() {
        let (variable, memory) = (&plan.source.variables[temporary.variable], buffer.memory.clone());
        let Some([of_type, _]) = &buffer.padded else {
            code.push(variables(
                &variable.element_type,
                [(buffer.start.clone().prefixed(Prefix::RestrictedPointer), memory)],
            ));
            continue;
        };
        let specifiers = vec![Expression::word("typedef"), element_type(variable)];
        code.push(Declaration { specifiers, declarators: vec![(with_sizes(variable, of_type.clone()), None)] }.into());
        let alignment = buffer.alignment(variable, names);
        let excess = memory.clone().cast(ADDRESS).infix(Infix::Remainder, alignment.clone());
        let start = memory.cast("char *").infix(Infix::Plus, alignment.infix(Infix::Minus, excess));
        code.push(variables("char", [(buffer.start.clone().prefixed(Prefix::Pointer), start)]));
    }
    code
}

pub fn releases(plan: &Plan, names: &Names) -> Vec<BlockItem> {
    let release = |buffer: &Buffer| BlockItem::Expression(Expression::call("__builtin_free", [buffer.memory.clone()]));
    plan.keeping_errno(names, plan.buffers().map(|(_, buffer)| release(buffer)).collect())
}
