//! Dead accesses and instructions, by mark and sweep.
//!
//! The roots are what has an effect beyond the SCoP. A live write needs what its value is made
//! from, a live instruction its operands and accesses, and a live read of a scalar that scalar's
//! writes. Where the file does not tell what a write needs, it needs its whole statement.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Removal;
use super::ir::{Line, is_unnamed};
use super::values::{StatementValues, Values, is_phi, lines, read_scalars};
use crate::budget;
use crate::error::Result;
use crate::scop::model::{Access, Scop, Statement, name_of};

/// An access or an instruction of a statement, by its position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Access(usize),
    Instruction(usize),
}

/// Marks what is dead in `scop`, which was `original` before its writes were simplified.
pub fn sweep(scop: &mut Scop, original: &Scop, values: &Values) -> Result<()> {
    let live = mark(scop, &read_scalars(original), values)?;
    for (index, statement) in scop.statements.iter_mut().enumerate().filter(|(_, s)| s.removal.is_none()) {
        for (position, access) in statement.accesses.iter_mut().enumerate() {
            if access.removal.is_none() && !live.contains(&(index, Item::Access(position))) {
                access.removal = Some(Removal::DeadAccess);
            }
        }
        for (position, instruction) in statement.instructions.iter_mut().flatten().enumerate() {
            instruction.is_dead |= !live.contains(&(index, Item::Instruction(position)));
        }
    }
    Ok(())
}

fn mark(scop: &Scop, read_scalars: &FxHashSet<&str>, values: &Values) -> Result<FxHashSet<(usize, Item)>> {
    let bodies: Vec<Body> = (scop.statements.iter().enumerate())
        .map(|(index, statement)| Body {
            statement,
            lines: lines(statement).collect(),
            known: values.of_statement(index),
        })
        .collect();
    let is_whole = scop.statements.iter().all(|statement| !statement.is_incomplete && statement.domain.is_some());
    let (mut open, mut scalar_writes) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
    for (index, body) in bodies.iter().enumerate().filter(|(_, body)| body.statement.removal.is_none()) {
        for (position, access) in body.accesses().filter(|(_, access)| access.is_write()) {
            if is_whole && body.is_only_for_readers(access, read_scalars) {
                scalar_writes.entry(name_of(access.array())).or_default().push((index, Item::Access(position)));
            } else {
                open.push((index, Item::Access(position)));
            }
        }
        open.extend(body.roots().into_iter().map(|item| (index, item)));
    }
    let mut live = FxHashSet::default();
    while let Some((index, item)) = open.pop() {
        budget::check()?;
        if !live.insert((index, item)) {
            continue;
        }
        open.extend(bodies[index].needs(item).into_iter().map(|item| (index, item)));
        if let Item::Access(position) = item
            && let read @ Access { removal: None, .. } = &bodies[index].statement.accesses[position]
            && !read.is_write()
        {
            open.extend(scalar_writes.remove(name_of(read.array())).unwrap_or_default());
        }
    }
    Ok(live)
}

struct Body<'a> {
    statement: &'a Statement,
    lines: Vec<Line<'a>>,
    known: &'a StatementValues,
}

impl Body<'_> {
    fn accesses(&self) -> impl Iterator<Item = (usize, &Access)> {
        self.statement.accesses.iter().enumerate().filter(|(_, access)| access.removal.is_none())
    }

    fn reads(&self, is_wanted: impl Fn(usize, &Access) -> bool) -> impl Iterator<Item = Item> {
        let reads =
            self.accesses().filter(move |(position, access)| !access.is_write() && is_wanted(*position, access));
        reads.map(|(position, _)| Item::Access(position))
    }

    fn instructions(&self, is_wanted: impl Fn(Line) -> bool) -> impl Iterator<Item = Item> {
        (0..self.lines.len()).filter(move |&position| is_wanted(self.lines[position])).map(Item::Instruction)
    }

    fn instruction_of(&self, access: usize) -> Option<usize> {
        self.known.instructions.as_ref()?[access]
    }

    /// Whether a write matters only to reads in the SCoP. No file tells whether a value is also
    /// used afterwards; where the values are known, one that the SCoP reads is taken not to be.
    fn is_only_for_readers(&self, write: &Access, read_scalars: &FxHashSet<&str>) -> bool {
        let knows_values = self.statement.instructions.is_some() || write.value.is_some() || write.uses.is_some();
        let is_numbered = self.statement.instructions.is_some() && !write.original_name().starts_with("MemRef_");
        let is_local = is_phi(write) || knows_values && read_scalars.contains(write.original_name());
        write.is_scalar && write.array().len() == 0 && is_local && !is_numbered
    }

    /// What stays, whatever the writes need.
    fn roots(&self) -> Vec<Item> {
        let (statement, has_code) = (self.statement, self.statement.instructions.is_some());
        if statement.is_incomplete || has_code && self.known.instructions.is_none() {
            return self.reads(|_, _| true).chain(self.instructions(|_| true)).collect();
        }
        let is_hidden = |position: usize, access: &Access| match access.is_scalar {
            true => statement.is_region || self.known.values[position].is_none(),
            false => self.instruction_of(position).is_none(),
        };
        // A region's branches are not listed. The last instruction of its first block is taken to feed one.
        let condition = self.lines.len().checked_sub(1).filter(|_| statement.is_region).map(Item::Instruction);
        let effects = self.instructions(|line| line.result.is_none() && line.opcode != "store");
        self.reads(|position, access| has_code && is_hidden(position, access)).chain(effects).chain(condition).collect()
    }

    fn needs(&self, item: Item) -> Vec<Item> {
        match item {
            Item::Access(position) if self.statement.accesses[position].is_write() => self.needs_of_write(position),
            Item::Access(position) => self.instruction_of(position).map(Item::Instruction).into_iter().collect(),
            Item::Instruction(position) => match self.lines[position] {
                Line { opcode: "phi", result, .. } => {
                    self.reads(|read, _| self.known.values[read].as_deref() == result).collect()
                }
                line => {
                    let own = self.accesses().filter(|(access, _)| self.instruction_of(*access) == Some(position));
                    own.map(|(access, _)| Item::Access(access))
                        .chain(line.operands().flat_map(|name| self.sources(name)))
                        .collect()
                }
            },
        }
    }

    fn needs_of_write(&self, position: usize) -> Vec<Item> {
        let (write, value) = (&self.statement.accesses[position], self.known.values[position].as_ref());
        if self.statement.instructions.is_none() {
            let is_used = |read: usize, _: &Access| match write.uses.as_ref().zip(self.known.values[read].as_ref()) {
                Some((uses, loaded)) => uses.contains(loaded) || Some(loaded) == value,
                None => true,
            };
            return self.reads(is_used).collect();
        }
        match (self.instruction_of(position), value) {
            (Some(store), _) => vec![Item::Instruction(store)],
            (None, Some(value)) => self.sources(value).collect(),
            (None, None) if !write.is_scalar => Vec::new(),
            // Where values lend their names, a scalar with a number holds an unnamed one.
            (None, None)
                if self.statement.name.starts_with("Stmt_")
                    && !write.original_name().starts_with("MemRef_")
                    && !is_phi(write) =>
            {
                self.instructions(|line| line.result.is_some_and(is_unnamed)).collect()
            }
            (None, None) => self.reads(|_, _| true).chain(self.instructions(|line| line.result.is_some())).collect(),
        }
    }

    /// The instruction that defines a value, or the scalar read that fetches it.
    fn sources(&self, name: &str) -> impl Iterator<Item = Item> {
        let fetches =
            move |read: usize, access: &Access| access.is_scalar && self.known.values[read].as_deref() == Some(name);
        self.instructions(move |line| line.result == Some(name)).chain(self.reads(fetches))
    }
}
