//! What the walk over a region has found so far.
//!
//! All its sets have the same columns: one for each variable that could be a parameter, and then one for
//! each depth of loop. The columns of the depths that no open loop has are unconstrained.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use zpoly_notation::ReadError;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, coalesce};

use super::members::Object;
use super::unit::{Region, Unit};
use crate::from_c::affine::{Bindings, NotAffine, Solver, Translator, Value};
use crate::from_c::program::{Declared, Program};
use crate::from_c::syntax::Stmt;
use crate::from_c::token::Tokens;
use crate::from_c::types::VariableId;
use crate::model::Action;
use crate::source::Premise;

pub struct Draft<'a> {
    pub unit: &'a Unit,
    pub program: &'a Program,
    pub place: Region<'a>,
    /// The tokens of that.
    pub region: Tokens,
    /// The variables of the first columns: the integers that the region reads and never changes.
    pub parameters: Vec<VariableId>,
    /// The number of columns.
    pub dims: usize,
    /// The parameters, the counters of the open loops, and the local integers that only name an affine value.
    pub bindings: Bindings,
    pub solver: Solver,
    pub loops: Vec<DraftLoop>,
    pub statements: Vec<DraftStatement>,
    /// The loops around the present place, without those inside a statement.
    pub open_loops: Vec<usize>,
    /// The counters of all loops around the present place.
    pub open_counters: Vec<VariableId>,
    /// Whether the walk is inside the last statement.
    pub is_in_statement: bool,
    /// Whether `continue`, and whether `break`, would stay inside that statement.
    pub keeps_continue: bool,
    pub keeps_break: bool,
    /// Whether the walk has just failed at a `continue` that would leave its statement.
    pub has_met_data_continue: bool,
    /// The scalars that a hidden loop around the present place has started by assigning to.
    pub assigned: Vec<VariableId>,
    /// For each variable that is declared in the region and outside its statements, the loop around it.
    pub locals: BTreeMap<VariableId, Option<usize>>,
    /// The tokens of the names in all declarations of the region.
    pub declarators: BTreeSet<usize>,
    /// The variables to which a callee may have kept a pointer.
    pub leaked: BTreeSet<VariableId>,
    /// The tokens whose values, and not only whose accesses, are in the model.
    pub modelled: Vec<Tokens>,
    pub premises: Vec<Premise>,
    /// The first reason why the region cannot be rewritten.
    pub obstacle: Option<String>,
}

pub struct DraftLoop {
    pub counter: VariableId,
    pub token: usize,
    pub step: Int,
    /// The loops around it, outermost first.
    pub outer: Vec<usize>,
    /// The values with which the counter leaves the loop, if any code can see them.
    pub exits: Vec<Conjunct>,
}

pub struct DraftStatement {
    pub label: Option<Rc<str>>,
    /// For a declaration these are the tokens of the initialiser.
    pub tokens: Tokens,
    /// The tokens of the labels inside it.
    pub inner_labels: Vec<usize>,
    pub declares: Option<VariableId>,
    pub loops: Vec<usize>,
    pub domain: Rc<[Conjunct]>,
    pub accesses: Vec<DraftAccess>,
    /// Whether it hides control flow that depends on data.
    pub is_region: bool,
    /// Whether it is the body of a loop, and has a `continue` of that loop.
    pub continues: bool,
    /// The functions that it calls, each with the iterations in which it may.
    pub calls: Vec<(Rc<str>, Rc<[Conjunct]>)>,
    pub touches_volatile: bool,
}

#[derive(Clone)]
pub struct DraftAccess {
    pub object: Object,
    pub action: Action,
    /// The iterations in which it may happen.
    pub iterations: Rc<[Conjunct]>,
    /// `None` stands for any subscript, and so does a missing one at the end.
    pub subscripts: Vec<Option<Value>>,
    pub tokens: Tokens,
    /// Whether the source shows it. Otherwise it is only what an unknown function might do.
    pub is_visible: bool,
    /// Whether it happens in all those iterations. If not, data decide.
    pub is_certain: bool,
    /// That of its [`Reach`].
    pub arm: Option<usize>,
}

/// The iterations in which control gets to some place.
#[derive(Clone)]
pub struct Reach {
    pub sets: Rc<[Conjunct]>,
    /// Whether it gets there in all of them. If not, data decide.
    pub is_certain: bool,
    /// The first token of an arm of `?:`, if control gets there whenever that arm runs.
    pub arm: Option<usize>,
}

/// The loops and statements of a region, by their positions, as they nest.
pub enum Item {
    Statement(usize),
    Loop(usize, Vec<Item>),
}

impl Reach {
    /// The part of it that `sets` are.
    pub fn narrowed(&self, sets: &[Conjunct]) -> Result<Reach> {
        Ok(Reach { sets: tidy(sets)?.into(), is_certain: self.is_certain, arm: None })
    }

    pub fn uncertain(&self) -> Reach {
        Reach { is_certain: false, arm: None, ..self.clone() }
    }

    pub fn is_same(&self, other: &Reach) -> bool {
        Rc::ptr_eq(&self.sets, &other.sets)
    }

    /// Where two ways meet, which are both parts of this one.
    pub fn joined(&self, first: &Reach, second: &Reach) -> Result<Reach> {
        let is_whole = self.is_same(first) || self.is_same(second);
        let sets = if is_whole { self.sets.clone() } else { tidy(&[&*first.sets, &*second.sets].concat())?.into() };
        Ok(Reach { sets, is_certain: first.is_certain && second.is_certain, arm: None })
    }
}

/// The same set in few and simple disjuncts.
pub fn tidy(sets: &[Conjunct]) -> Result<Vec<Conjunct>> {
    let sets: Vec<_> = sets.iter().cloned().filter_map(Conjunct::simplified).collect();
    if sets.len() > 1 { coalesce(&sets) } else { Ok(sets) }
}

/// `set` in the columns `kept`, in that order. The others are projected out.
pub fn selected(set: &Conjunct, kept: &[usize]) -> Option<Conjunct> {
    let hidden: Vec<usize> = (0..set.dims()).filter(|column| !kept.contains(column)).collect();
    let place = |column| kept.iter().chain(&hidden).position(|&other| other == column).unwrap_or(column);
    set.embedded(set.dims(), place).project_out(kept.len()..set.dims()).simplified()
}

impl<'a> Draft<'a> {
    pub fn new(unit: &'a Unit, region: Region<'a>) -> Draft<'a> {
        let (program, tokens) = (&unit.program, region.tokens());
        let changed = program.changed_in(&tokens);
        let mentioned = region.relevant_variables(program);
        let (mut parameters, mut types, mut bindings) = (Vec::new(), Vec::new(), Bindings::default());
        for &variable in mentioned.difference(&changed) {
            let Declared { of_type, constant, token, .. } = &program.variables[variable];
            if let Some(integer) = of_type.integer()
                && !(of_type.is_volatile || constant.is_some() || tokens.contains(token))
            {
                bindings.insert(variable, Value::new(Row::var(parameters.len()).into(), integer));
                parameters.push(variable);
                types.push(integer);
            }
        }
        Draft {
            unit,
            program,
            dims: parameters.len() + region.statements.iter().map(Stmt::loop_depth).max().unwrap_or(0),
            parameters,
            bindings,
            solver: Solver::new(types, unit.corners, tokens.start),
            place: region,
            region: tokens,
            loops: Vec::new(),
            statements: Vec::new(),
            open_loops: Vec::new(),
            open_counters: Vec::new(),
            is_in_statement: false,
            keeps_continue: false,
            keeps_break: false,
            has_met_data_continue: false,
            assigned: Vec::new(),
            locals: BTreeMap::new(),
            declarators: BTreeSet::new(),
            leaked: BTreeSet::new(),
            modelled: Vec::new(),
            premises: Vec::new(),
            obstacle: None,
        }
    }

    pub fn translator(&self) -> Translator<'_> {
        Translator::new(self.program, &self.bindings, self.parameters.len())
    }

    pub fn declared(&self, variable: VariableId) -> &'a Declared {
        &self.program.variables[variable]
    }

    /// The statement that the walk is in.
    pub fn present(&mut self) -> &mut DraftStatement {
        self.statements.last_mut().expect("expressions are only walked inside a statement")
    }

    pub fn is_counter(&self, variable: VariableId) -> bool {
        self.loops.iter().any(|around| around.counter == variable)
    }

    /// Notes that the region cannot be rewritten.
    pub fn note_obstacle(&mut self, token: usize, cause: &str) {
        self.obstacle.get_or_insert_with(|| format!("line {}: {cause}", self.unit.line(token)));
    }

    /// Notes that the model rests on something that no code can test.
    pub fn note_untestable(&mut self, token: usize, words: String) {
        self.note_obstacle(token, &format!("the model assumes that {words}, which the new code could not test"));
        self.premises.push(Premise { words, test: None });
    }

    /// The error for `what`, which has to be affine.
    pub fn not_affine(&self, what: &str, NotAffine { tokens, cause }: NotAffine) -> ReadError {
        let message = format!("{what} is not affine: {} {cause}", self.program.quoted(&tokens));
        self.program.unknown(&tokens, message)
    }
}
