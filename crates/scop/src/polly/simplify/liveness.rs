//! Dead accesses and instructions, by mark and sweep.
//!
//! The roots are what has an effect beyond the SCoP. A live write needs what its value is made
//! from, a live instruction its operands and accesses, and a live read of a scalar that scalar's
//! writes. Where the file does not tell what a write needs, it needs its whole statement.
//!
//! No file tells whether a value that the SCoP reads is also used after it. What counts as removed
//! rests on the [likely](Outlook::Likely) answer, which gives Polly's statistics. What is written
//! back must be right in any case, and rests on the [safe](Outlook::Safe) one.

use rustc_hash::{FxHashMap, FxHashSet};
use zpoly_sets::budget;
use zpoly_sets::error::Result;

use super::values::{StatementValues, Values, is_phi, read_scalars};
use crate::model::{Access, Removal, Scop, Statement, name_of};
use crate::polly::ir::{Line, is_unnamed, lines};

/// An access or an instruction of a statement, by its position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Access(usize),
    Instruction(usize),
}

/// What is taken to be needed where the file does not tell.
#[derive(Clone, Copy, PartialEq)]
pub enum Outlook {
    /// A value that the SCoP reads is not used after it.
    Likely,
    /// Any value may be used after the SCoP. Polly also runs dead instructions, so those that
    /// could trap need their operands.
    Safe,
}

/// The live items, each with the position of its statement.
pub fn live_items(scop: &Scop, values: &Values, outlook: Outlook) -> Result<FxHashSet<(usize, Item)>> {
    let (record, read_scalars) = (scop.polly_record(), read_scalars(scop));
    let bodies: Vec<Body> = (scop.statements.iter().enumerate())
        .map(|(index, statement)| Body {
            statement,
            has_code: record.instructions(index).is_some(),
            lines: lines(record.instructions(index)),
            known: values.of_statement(index),
            outlook,
        })
        .collect();
    let is_whole = scop.statements.iter().all(|statement| !statement.is_incomplete && statement.domain.is_some());
    let (mut open, mut scalar_writes) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
    for (index, body) in bodies.iter().enumerate().filter(|(_, body)| body.counts(body.statement.removal)) {
        for (position, access) in body.accesses().filter(|(_, access)| access.is_write()) {
            if is_whole && body.is_only_for_readers(access, &read_scalars) {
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
            && let read = &bodies[index].statement.accesses[position]
            && !read.is_write()
        {
            open.extend(scalar_writes.remove(name_of(read.array())).unwrap_or_default());
        }
    }
    Ok(live)
}

/// A statement with its instructions and values.
struct Body<'a> {
    statement: &'a Statement,
    /// Whether the file lists its instructions.
    has_code: bool,
    lines: Vec<Line<'a>>,
    known: &'a StatementValues,
    outlook: Outlook,
}

impl Body<'_> {
    /// Whether an access or a statement with this mark is still there.
    fn counts(&self, removal: Option<Removal>) -> bool {
        let was_likely_dead = matches!(removal, Some(Removal::DeadAccess | Removal::NoWrite));
        removal.is_none() || was_likely_dead && self.outlook == Outlook::Safe
    }

    fn accesses(&self) -> impl Iterator<Item = (usize, &Access)> {
        self.statement.accesses.iter().enumerate().filter(|(_, access)| self.counts(access.removal))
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

    /// Whether a write matters only to reads in the SCoP. That is certain for a `phi`, and likely
    /// for a value that the SCoP reads.
    fn is_only_for_readers(&self, write: &Access, read_scalars: &FxHashSet<&str>) -> bool {
        let knows_values = self.has_code || write.value.is_some() || write.uses.is_some();
        let is_numbered = self.has_code && !write.original_name().starts_with("MemRef_");
        let is_likely_local = knows_values && read_scalars.contains(write.original_name());
        let is_local = is_phi(write) || is_likely_local && self.outlook == Outlook::Likely;
        write.is_scalar && write.array().len() == 0 && is_local && !is_numbered
    }

    /// What stays, whatever the writes need.
    fn roots(&self) -> Vec<Item> {
        let (statement, has_code, is_safe) = (self.statement, self.has_code, self.outlook == Outlook::Safe);
        let is_opaque = if has_code { self.known.instructions.is_none() } else { is_safe };
        if statement.is_incomplete || is_opaque {
            return self.reads(|_, _| true).chain(self.instructions(|_| true)).collect();
        }
        let is_hidden = |position: usize, access: &Access| match access.is_scalar {
            true => statement.is_region || self.known.values[position].is_none(),
            false => self.instruction_of(position).is_none(),
        };
        // A region's branches are not listed. The last instruction of its first block is taken to feed one.
        let condition = self.lines.len().checked_sub(1).filter(|_| statement.is_region).map(Item::Instruction);
        // A region's other blocks may use any instruction of its first one.
        let may_matter = |line: Line| line.may_trap() || statement.is_region;
        let effects =
            self.instructions(|line| line.opcode != "store" && (line.result.is_none() || is_safe && may_matter(line)));
        self.reads(|position, access| has_code && is_hidden(position, access)).chain(effects).chain(condition).collect()
    }

    /// The items of this statement that a live `item` keeps alive.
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
        if !self.has_code {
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
