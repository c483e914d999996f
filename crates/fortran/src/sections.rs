//! Fortran's array assignment: when its shapes conform, and when a loop can do it in place.
//!
//! An assignment acts as if the whole right side were read before anything is written. The two
//! sides are paired by *position*: the element at position `t` of `first:limit:step` is
//! `first + t*step`. Let `L` map each position to the element that is written, and `R` relate it to
//! those of the same array that are read. A loop over the positions is wrong exactly when `L(t)` is
//! in `R(u)` for some `t` that it visits before `u`. That is a system of affine constraints, and
//! projecting `t` and `u` out of it leaves the values of the parameters for which the loop is wrong.
//!
//! In a `where` or a `forall`, each mask and each assignment is finished before the next starts. A
//! loop around them all is right if it keeps the order of every two accesses to an element of which
//! one writes.
//!
//! The whole of an allocatable array takes the shape of the right side. If that means new storage,
//! a right side that reads the old storage has to be saved first.
//!
//! R. Allen and K. Kennedy, "Optimizing Compilers for Modern Architectures", 2001, chapter 13.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Union};

use crate::conflicts::Meeting;
use crate::model::{Access, Condition, Conformity, Role, Unknown};
pub use crate::model::{Assignment, LoopName, Operand};
use crate::systems::{parameter_set, where_possible};

/// For up to this many loops, every mixture of directions is tried.
const MOST_MIXED_LOOPS: usize = 4;

/// An assignment, and sets of values of its parameters.
pub struct Verdict {
    pub assignment: Assignment,
    /// Where no array has a negative size.
    pub possible: Union,
    pub conforming: Union,
    /// Where the shapes conform, but one assignment writes an element twice. Fortran forbids that.
    pub repeated: Union,
    /// The rest of `conforming`. The sets below lie inside it.
    pub valid: Union,
    /// Where an allocatable target has another shape than the right side.
    pub reallocated: Union,
    /// Where loops that run through all positions forwards, the first dimension fastest, are right.
    pub forward: Union,
    /// The same with every loop reversed.
    pub reversed: Union,
    /// Where neither is right.
    pub temporary: Union,
    /// Parts of `temporary` where it is right to reverse only the listed loops.
    pub mixed: Vec<(Vec<LoopName>, Union)>,
    /// A part of `temporary` where it is right to give each assignment loops of its own, forward or reversed.
    pub separate: Option<Union>,
    /// The masks, subscripts and shifts that have a say in a conflict. A loop counts as right only
    /// if it is right for all their values.
    pub data: Vec<String>,
}

impl Assignment {
    pub fn judge(mut self) -> Result<Verdict> {
        // The last position of two extents that are compared.
        self.unknowns.push(Unknown { name: "last".into(), role: Role::Local, cases: vec![Vec::new()] });
        let possible = self.set(where_possible(&self.unknowns, &[])?)?;
        let conforming = self.conforming(&possible, &self.conformities)?;
        let repeated = self.repeated(&conforming)?;
        let valid = conforming.subtract(&repeated)?;
        let same_shape = self.conforming(&valid, self.reallocation.as_deref().unwrap_or_default())?;
        let reallocated = valid.subtract(&same_shape)?.simplify()?;
        let mut data = Vec::new();
        let in_place = valid.subtract(&self.old_storage_is_read(&reallocated, &mut data)?)?;

        let (meetings, loops) = (self.meetings()?, self.loop_names());
        let forward = self.exactly_safe(&in_place, &meetings, &[], &mut data)?;
        let reversed = self.exactly_safe(&in_place, &meetings, &loops, &mut data)?;
        let temporary = valid.subtract(&forward)?.subtract(&reversed)?.simplify()?;

        let (mut mixed, mut left_over) = (Vec::new(), temporary.clone());
        let has_hope = loops.len() <= MOST_MIXED_LOOPS && !temporary.is_empty()?;
        for mixture in if has_hope { 1..(1 << loops.len()) - 1 } else { 0..0 } {
            let chosen = loops.iter().enumerate().filter(|(number, _)| mixture >> number & 1 == 1);
            let backwards: Vec<LoopName> = chosen.map(|(_, name)| name.clone()).collect();
            let safe = temporary.intersect(&self.safe(&in_place, meetings.iter().collect(), &backwards)?)?;
            if !left_over.intersect(&safe)?.is_empty()? {
                left_over = left_over.subtract(&safe)?;
                mixed.push((backwards, safe.simplify()?));
            }
        }
        let separate = self.separate(&temporary, &meetings, &loops)?;
        drop(meetings);
        let assignment = self;
        Ok(Verdict {
            assignment,
            possible,
            conforming,
            repeated,
            valid,
            reallocated,
            forward,
            reversed,
            temporary,
            mixed,
            separate,
            data,
        })
    }

    fn set(&self, disjuncts: Vec<Conjunct>) -> Result<Union> {
        parameter_set(&self.unknowns, disjuncts)
    }

    fn writes(&self) -> impl Iterator<Item = &Access> {
        self.accesses.iter().filter(|access| access.is_write)
    }

    /// From the inside out.
    fn loop_names(&self) -> Vec<LoopName> {
        let mut names = Vec::new();
        for each in self.writes().flat_map(|write| write.place.loops.iter().rev()) {
            if !names.contains(&each.name) {
                names.push(each.name.clone());
            }
        }
        names
    }

    /// Those of `values` for which each pair of extents is equal.
    fn conforming(&self, values: &Union, conformities: &[Conformity]) -> Result<Union> {
        let last = &Row::var(self.unknowns.len() - 1);
        conformities.iter().try_fold(values.clone(), |values, Conformity { guard, extents }| {
            if guard.is_empty() {
                // Both are empty, or they have the same last position.
                let (mut empty, mut filled) = (Vec::new(), vec![last.clone()]);
                for extent in extents {
                    empty.push(extent.span.complement());
                    filled.extend([extent.span_after(last), extent.span_after(&(last + 1)).complement()]);
                }
                let equal = Condition::Any([empty, filled].map(Condition::all_hold).into());
                return values.intersect(&self.set(where_possible(&self.unknowns, &[equal])?)?)?.simplify();
            }
            // In no iteration of a `forall` may one have a position that the other lacks.
            let longer = |[long, short]: [usize; 2]| {
                Condition::all_hold(
                    [extents[long].holds(last), vec![extents[short].span_after(last).complement()]].concat(),
                )
            };
            let differ = [&guard[..], &[Condition::Any([[0, 1], [1, 0]].map(longer).into())]].concat();
            values.subtract(&self.set(where_possible(&self.unknowns, &differ)?)?)?.simplify()
        })
    }

    /// Those of `values` for which an assignment is sure to write an element twice.
    fn repeated(&self, values: &Union) -> Result<Union> {
        let mut repeated = Vec::new();
        for write in self.writes().filter(|write| write.place.data.is_empty() && write.place.doubt.is_none()) {
            repeated.extend(Meeting::new(self, write, write)?.swapped(&[])?);
        }
        let repeated = values.intersect(&self.set(repeated)?)?.simplify()?;
        if !repeated.is_empty()? && values.is_subset(&repeated)? {
            let arrays: Vec<_> = self.writes().map(|write| format!("`{}`", write.array)).collect();
            return Err(Error::invalid(format!("an element of {} is assigned twice at once", arrays.join(" or ")))
                .with_help("Fortran forbids that: each position or index needs an element of its own"));
        }
        Ok(repeated)
    }

    /// Those of `reallocated` for which the right side reads some element of the assigned array.
    fn old_storage_is_read(&self, reallocated: &Union, data: &mut Vec<String>) -> Result<Union> {
        let reads = || self.accesses.iter().filter(|access| !access.is_write && self.may_reallocate());
        let happens = |read: &Access| where_possible(&self.unknowns, &read.place.guard);
        let sure = reads().filter(|read| read.place.doubt.is_none()).map(happens).collect::<Result<Vec<_>>>()?;
        let is_read = reallocated.intersect(&self.set(sure.concat())?)?;
        for read in reads().filter(|read| read.place.doubt.is_some() || !read.place.data.is_empty()) {
            let values = reallocated.intersect(&self.set(happens(read)?)?)?;
            match &read.place.doubt {
                Some(error) if !values.is_subset(&is_read)? => return Err(error.clone()),
                _ if values.is_empty()? => {}
                _ => data.extend(Vec::from_iter(read.place.data.iter().filter(|text| !data.contains(text)).cloned())),
            }
        }
        Ok(is_read)
    }

    /// Those of `values` for which the loops swap none of `meetings`, with those in `backwards` reversed.
    fn safe(&self, values: &Union, meetings: Vec<&Meeting>, backwards: &[LoopName]) -> Result<Union> {
        let swapped = meetings.iter().map(|meeting| meeting.swapped(backwards)).collect::<Result<Vec<_>>>()?;
        values.subtract(&self.set(swapped.concat())?)?.simplify()
    }

    /// The same, but it fails if an access that is not affine makes a difference. Adds to `data` what has a say.
    fn exactly_safe(
        &self,
        values: &Union,
        all: &[Meeting],
        backwards: &[LoopName],
        data: &mut Vec<String>,
    ) -> Result<Union> {
        let doubt = |meeting: &Meeting| meeting.both().into_iter().find_map(|access| access.place.doubt.clone());
        let safe = self.safe(values, all.iter().filter(|meeting| doubt(meeting).is_none()).collect(), backwards)?;
        for meeting in all {
            let strikes = |values: &Union| -> Result<bool> {
                Ok(!values.intersect(&self.set(meeting.swapped(backwards)?)?)?.is_empty()?)
            };
            if let Some(error) = doubt(meeting)
                && strikes(&safe)?
            {
                return Err(error);
            }
            for text in meeting.both().into_iter().flat_map(|access| &access.place.data) {
                if !data.contains(text) && strikes(values)? {
                    data.push(text.clone());
                }
            }
        }
        Ok(safe)
    }

    /// Those of `values` for which each assignment can have its own loops, which evaluate its masks anew.
    fn separate(&self, values: &Union, meetings: &[Meeting], loops: &[LoopName]) -> Result<Option<Union>> {
        if self.writes().count() < 2 {
            return Ok(None);
        }
        let mut values = values.clone();
        for write in self.writes() {
            let is_own = |step: usize| step == write.step || write.place.masks.contains(&step);
            let own = || meetings.iter().filter(|it| it.later.step == write.step && is_own(it.earlier.step)).collect();
            values = self.safe(&values, own(), &[])?.union(&self.safe(&values, own(), loops)?);
            // An assignment before this one must not have changed what its masks read.
            for spoiler in meetings.iter().filter(|it| is_own(it.earlier.step) && it.later.step < write.step) {
                values = values.subtract(&self.set(spoiler.happens()?)?)?;
            }
            values = values.simplify()?;
        }
        Ok((!values.is_empty()?).then_some(values))
    }
}
