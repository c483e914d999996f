//! What a function does beyond its arguments.
//!
//! A function is known if the library has it, if an attribute vouches for it, or if its body is in sight and all of
//! that was understood. Any other may do anything.

use std::collections::BTreeSet;
use std::rc::Rc;

use zpoly_sets::budget;
use zpoly_sets::error::Result;

use super::unit::Unit;
use crate::from_c::affine::constant_value;
use crate::from_c::library::{self, Behaviour};
use crate::from_c::program::{Function, Program, Storage, Usage};
use crate::from_c::token::Tokens;
use crate::from_c::types::{Type, TypeKind, VariableId};

/// A thread's stack may have no room for a local array of more bytes.
const LARGEST_FRAME: usize = 1 << 16;

#[derive(Default)]
pub struct Effects {
    /// Whether nothing may move past it, since it may not return, or may change how numbers are rounded.
    pub is_barrier: bool,
    /// Whether it has to keep its place among the other such calls.
    pub is_ordered: bool,
    /// The static variables that it names, and those of them that it may change.
    pub reads: BTreeSet<VariableId>,
    pub writes: BTreeSet<VariableId>,
    /// Whether it may read, or write, any memory that it can reach.
    pub reads_anything: bool,
    pub writes_anything: bool,
    pub may_set_errno: bool,
    /// Why it may do something else on another thread, as the rest of a sentence about the function.
    pub bond_to_thread: Option<String>,
}

impl Effects {
    fn bind_to_thread(&mut self, cause: impl Into<String>) {
        self.bond_to_thread.get_or_insert_with(|| cause.into());
    }

    fn touch_anything(&mut self) {
        (self.is_ordered, self.reads_anything, self.writes_anything) = (true, true, true);
        self.bind_to_thread("may touch anything");
    }

    fn do_anything(&mut self) {
        self.touch_anything();
        self.is_barrier = true;
    }
}

/// Whether a variable of this type surely has no more than so many bytes, padding aside.
pub fn fits_in(program: &Program, of_type: &Type, bytes: usize) -> bool {
    match &of_type.kind {
        TypeKind::Array(element, length) => {
            let length = length.as_ref().and_then(|length| constant_value(program, length)?.to_usize());
            length.is_some_and(|length| fits_in(program, element, bytes / length.max(1)))
        }
        TypeKind::Record(number) => {
            let members = &program.records[*number].members;
            bytes > members.len()
                && members.iter().all(|it| fits_in(program, &it.of_type, bytes / members.len().max(2)))
        }
        _ => of_type.size().is_none_or(|size| size <= bytes),
    }
}

impl Unit {
    /// Those of the function `name` and of all that it calls.
    pub fn effects_of(&self, name: &Rc<str>) -> Result<Rc<Effects>> {
        if let Some(known) = self.effects.borrow().get(name) {
            return Ok(known.clone());
        }
        let (mut effects, mut seen, mut open) = (Effects::default(), BTreeSet::from([name]), vec![name]);
        while let Some(name) = open.pop() {
            budget::check()?;
            let Some((function, body)) = self.program.definition(name) else {
                self.note_foreign(name, &mut effects);
                continue;
            };
            let tokens = self.definition_around(body.tokens.start).unwrap_or(&body.tokens);
            self.note_body(function, tokens, &mut effects);
            open.extend(
                self.program.calls.range(tokens.clone()).map(|(_, callee)| callee).filter(|it| seen.insert(it)),
            );
        }
        Ok(self.effects.borrow_mut().entry(name.clone()).or_insert(Rc::new(effects)).clone())
    }

    /// Takes account of a function whose body is not in sight.
    fn note_foreign(&self, name: &str, effects: &mut Effects) {
        let function = self.program.functions.get(name).filter(|it| !it.is_obscure && it.result.is_number());
        let behaviour = self.program.library_behaviour(name);
        // A function that an attribute vouches for may still call the library.
        effects.may_set_errno |= behaviour != Some(Behaviour::Nothing);
        match behaviour {
            Some(Behaviour::Mathematics) if self.thread_state.shows_errno => {
                effects.is_ordered = true;
                effects.bind_to_thread("may set `errno`, which the program can see");
            }
            Some(Behaviour::Nothing | Behaviour::Mathematics) => {}
            Some(Behaviour::State) => {
                effects.is_ordered = true;
                effects.bind_to_thread("has a state");
            }
            // It either does nothing or ends the program.
            None if name == "assert" && self.program.system_headers.contains("assert.h") => effects.is_barrier = true,
            None if self.program.is_customary(name) || function.is_some_and(|it| it.is_const) => {}
            None if function.is_some_and(|it| it.is_pure) => {
                effects.reads_anything = true;
                effects.bind_to_thread("may read anything");
            }
            None => effects.do_anything(),
        }
    }

    /// Takes account of the `tokens` that define `function`, apart from its calls.
    fn note_body(&self, function: &Function, tokens: &Tokens, effects: &mut Effects) {
        let program = &self.program;
        let mut pragmas = self.pragmas_at(tokens.start + 1, tokens.end - 1);
        let has_team =
            pragmas.any(|it| (it.words.contains("omp") || it.words.contains("acc")) && it.text != "omp simd");
        if has_team || program.undeclared.range(tokens.clone()).next().is_some() {
            effects.do_anything();
        }
        let is_plain = |variable: VariableId| program.is_plain(&program.variables[variable].of_type);
        let mut variables = program.mentioned_in(tokens).chain(function.parameters.iter().copied());
        if program.forged_pointers.range(tokens.clone()).next().is_some() || !variables.all(is_plain) {
            effects.touch_anything();
        }
        for (&token, &variable) in program.mentions.range(tokens.clone()) {
            let declared = &program.variables[variable];
            let (name, of_type) = (&declared.name, &declared.of_type);
            let is_own = declared.storage != Storage::Static && tokens.contains(&declared.token);
            if program.has_volatile(of_type) {
                effects.is_ordered = true;
                effects.bind_to_thread(format!("touches the volatile `{name}`"));
            }
            if self.thread_state.is_local(declared) {
                effects.bind_to_thread(format!("touches the thread-local `{name}`"));
            }
            if is_own && !declared.is_pointer() {
                if !fits_in(program, of_type, LARGEST_FRAME) {
                    effects.bind_to_thread(format!("may need more room for `{name}` than a thread's stack has"));
                }
            } else if !is_own && (declared.is_pointer() || !of_type.element().is_const) {
                let writes = self.may_write_at(token, &mut BTreeSet::new());
                effects.reads.insert(variable);
                effects.writes.extend(writes.then_some(variable));
                effects.is_ordered |= writes;
                effects.reads_anything |= declared.is_pointer();
                effects.writes_anything |= declared.is_pointer() && writes;
            }
        }
    }

    /// Whether the mention at `token` may lead to a write. `seen` are the parameters that are being asked about.
    fn may_write_at(&self, token: usize, seen: &mut BTreeSet<VariableId>) -> bool {
        match self.program.usages.get(&token) {
            Some(Usage::Read) => false,
            Some(Usage::Argument(name, position)) => self.writes_through(name, *position, seen),
            Some(Usage::Write) | None => true,
        }
    }

    /// Whether the function may write through its argument at `position`, or keep it. A `const` says nothing.
    pub fn writes_through(&self, name: &str, position: usize, seen: &mut BTreeSet<VariableId>) -> bool {
        const MOST_PARAMETERS: usize = 64;
        let program = &self.program;
        if let Some((function, body)) = program.definition(name) {
            let Some(&parameter) = function.parameters.get(position).filter(|_| seen.len() < MOST_PARAMETERS) else {
                return true;
            };
            let mut mentions = program.mentions.range(body.tokens.clone()).filter(|(_, it)| **it == parameter);
            let is_pointer = program.variables[parameter].is_pointer();
            return !is_pointer || seen.insert(parameter) && mentions.any(|(&token, _)| self.may_write_at(token, seen));
        }
        match program.library_behaviour(name) {
            Some(_) if name.ends_with("printf") => self.thread_state.counts_printed,
            Some(_) => library::writes_through(name, position),
            None => !program.functions.get(name).is_some_and(|it| !it.is_obscure && (it.is_const || it.is_pure)),
        }
    }
}
