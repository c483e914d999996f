//! A draft to a SCoP.
//!
//! Only now is it known which of the integers that the region reads are parameters: those that some set
//! uses. The others lose their columns and count as scalars.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use zpoly_notation::interpret::Read;
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Params, Relation, Space, Tuple, Union};
use zpoly_sets::sorting::Sorting;

use super::calls::Order;
use super::draft::{Draft, DraftAccess, Item, selected};
use super::members::Object;
use super::schedule::TreeBuilder;
use super::variables::{Namer, Variables};
use crate::from_c::preprocess::Subject;
use crate::from_c::types::VariableId;
use crate::model::{Access, Action, Array, Formula, Origin, Scop, Statement, name_of};
use crate::source::{Assumption, Evaluated, Role, SIDE_EFFECTS, Source, SourceLoop, SourceStatement, Variable};

/// An access with its cells, over the columns of the draft and then those of the cell.
struct Touch {
    access: DraftAccess,
    cells: Vec<Conjunct>,
    /// Whether `cells` leave out the statement's domain.
    is_bare: bool,
}

/// How the accesses of a statement stand in its text.
#[derive(Default)]
struct Listing {
    /// How many of them are visible. Those come first.
    visible: usize,
    /// In the order of evaluation, each after its first token.
    evaluation: Vec<(usize, Evaluated)>,
}

impl Listing {
    /// Notes that `touch` is the access at this position.
    fn add(&mut self, touch: &DraftAccess, access: usize) {
        // In `x += e` the walk comes to `x` last, but reads run from left to right.
        let is_later = |(token, _): &&(usize, _)| touch.action == Action::Read && *token >= touch.tokens.end;
        let place = self.evaluation.len() - self.evaluation.iter().rev().take_while(is_later).count();
        self.evaluation
            .insert(place, (touch.tokens.start, Evaluated { access, is_certain: touch.is_certain, arm: touch.arm }));
    }
}

/// The parameters, and their columns in the draft.
struct Parameters {
    names: Params,
    columns: Vec<usize>,
}

impl Parameters {
    /// The union of `sets` in a space whose coordinates are the columns `coordinates`.
    fn union(&self, space: Space, sets: &[Conjunct], coordinates: impl Iterator<Item = usize>) -> Union {
        let kept: Vec<usize> = self.columns.iter().copied().chain(coordinates).collect();
        let sets = sets.iter().filter_map(|set| selected(set, &kept)).collect();
        Union::new(self.names.clone(), vec![Relation::new(space, self.names.len(), sets)])
    }
}

impl Draft<'_> {
    pub fn assemble(&mut self, items: &[Item]) -> Read<Scop> {
        let variables = self.variables()?;
        let mut touches = vec![];
        for number in 0..self.statements.len() {
            touches.push(self.touches(number, 0, &variables)?);
        }
        let parameters = self.used_parameters(&touches, &variables);
        let fixed: Vec<VariableId> = parameters.columns.iter().map(|&column| self.parameters[column]).collect();
        let orders = self.add_effects(&variables, &fixed)?;
        let controls: BTreeSet<_> = fixed.iter().copied().chain(self.loops.iter().map(|it| it.counter)).collect();
        let controls: Vec<_> =
            controls.into_iter().filter(|&it| self.unit.thread_state.is_local(self.declared(it))).collect();
        let (tuples, mut statements, mut texts) = (self.tuples(&variables), Vec::new(), Vec::new());
        let mut builder = TreeBuilder { draft: self, params: &parameters.names, tuples: &tuples, bands: Vec::new() };
        let root = builder.node(items);
        let loops = builder.bands;

        for (number, mut touches) in touches.into_iter().enumerate() {
            touches.extend(self.touches(number, touches.len(), &variables)?);
            touches.retain(|touch| !fixed.contains(&touch.access.object.variable));
            let (mut statement, listing) =
                self.statement_of(number, &tuples[number], touches, &parameters, &variables)?;
            statement.accesses.extend(side_effects(&tuples[number], orders[number], &parameters.names)?);
            statements.push(statement);
            texts.push(self.source_statement(number, listing, &variables, &loops, &controls)?);
        }

        let describe = |at| self.describe(at, &variables, (&parameters.names, &parameters.columns), &loops);
        let mut described: Vec<Variable> = (0..variables.all.len()).map(describe).collect::<Result<_>>()?;
        let arrays = self.arrays(&variables, &described);
        let range = self.check_text();
        self.check_names(&variables, &described);
        let overlaps = self.overlaps(&variables, &mut described)?;
        let premises = self.find_premises(&variables)?;
        let (context, assumptions) = self.context(&parameters)?;
        let line = self.unit.line(self.region.start);
        let file_name = Path::new(&self.unit.file.name).file_name().unwrap_or_default().to_string_lossy();
        let mut scop = Scop {
            name: format!("{file_name}:{line}"),
            function: self.place.surroundings.name.map(String::from),
            context,
            arrays,
            statements,
            ..Scop::empty()
        };
        scop.origin = Origin::C(Arc::new(Source {
            file: self.unit.file.clone(),
            line,
            last_line: self.unit.presumed_line(range.end.max(1) - 1),
            range,
            indentation: self.indentation(),
            loops: loops.iter().map(|&number| self.source_loop(number, &variables, &loops)).collect(),
            statements: texts,
            variables: described,
            overlaps,
            assumptions,
            premises,
            obstacle: self.obstacle.take(),
        }));
        Ok(scop.with_written_tree(root)?)
    }

    /// The cells of the accesses of a statement, from its `first` access on.
    fn touches(&mut self, statement: usize, first: usize, variables: &Variables) -> Result<Vec<Touch>> {
        let (domain, mut touches) = (self.statements[statement].domain.clone(), Vec::new());
        let accesses = self.statements[statement].accesses[first..].to_vec();
        for mut access in accesses {
            budget::check()?;
            let shape = &variables.shapes[variables.index(&access.object)];
            let subscripts = || (0..shape.dimensions.len()).map(|position| access.affine_subscript(position));
            let is_bare =
                Rc::ptr_eq(&access.iterations, &domain) && subscripts().flatten().all(|term| term.atoms.is_empty());
            if access.action == Action::MustWrite && subscripts().any(|subscript| subscript.is_none()) {
                access.action = Action::MayWrite;
            }
            let iterations = if is_bare { [Conjunct::universe(self.dims)].into() } else { access.iterations.clone() };
            touches.push(Touch { cells: self.cells(&access, shape, &iterations)?, access, is_bare });
        }
        Ok(touches)
    }

    fn used_parameters(&self, touches: &[Vec<Touch>], variables: &Variables) -> Parameters {
        let domains = self.statements.iter().flat_map(|statement| statement.domain.iter());
        let cells = touches.iter().flatten().flat_map(|touch| &touch.cells);
        let exits = self.loops.iter().flat_map(|around| &around.exits);
        let excluded = self.solver.exclusions.iter().flat_map(|exclusion| &exclusion.sets);
        let mut used = BTreeSet::new();
        for set in domains.chain(cells).chain(exits).chain(excluded) {
            used.extend(set.flattened().rows().flat_map(Row::columns));
        }
        let flattened = variables.shapes.iter().filter(|shape| shape.is_flattened).flat_map(|shape| &shape.dimensions);
        used.extend(flattened.flat_map(|dimension| &dimension.size).flat_map(Row::columns));
        let columns: Vec<usize> = used.range(..self.parameters.len()).copied().collect();
        Parameters { names: columns.iter().map(|&it| variables.name(self.parameters[it]).into()).collect(), columns }
    }

    /// Statements are named by their labels, and else numbered. The coordinates are named after the counters.
    fn tuples(&self, variables: &Variables) -> Vec<Tuple> {
        let mut namer = Namer { identifiers: &self.unit.file.identifiers, given: BTreeSet::new() };
        let label = |number: usize| {
            let statement = &self.statements[number];
            let inner = statement.inner_labels.first().map(|&label| &self.program.tokens[label].text);
            statement.label.as_ref().or(inner)
        };
        let labels: Vec<_> =
            (0..self.statements.len()).map(|number| label(number).map(|label| namer.name(label))).collect();
        let tuple = |(number, label): (usize, Option<String>)| {
            let counter = |&around: &usize| Some(variables.name(self.loops[around].counter).into());
            let name = label.unwrap_or_else(|| namer.name(&format!("S_{number}")));
            Tuple::flat(Some(name.into()), self.statements[number].loops.iter().map(counter).collect())
        };
        labels.into_iter().enumerate().map(tuple).collect()
    }

    /// The statement without its schedule.
    fn statement_of(
        &self,
        number: usize,
        tuple: &Tuple,
        mut touches: Vec<Touch>,
        parameters: &Parameters,
        variables: &Variables,
    ) -> Result<(Statement, Listing)> {
        let (draft, first) = (&self.statements[number], self.parameters.len());
        let counters = first..first + tuple.len();
        let domain = Formula::of(&parameters.union(Space::set(tuple.clone()), &draft.domain, counters.clone()))?;
        let (mut accesses, mut listing) = (Vec::<Access>::new(), Listing::default());
        touches.order_by_key(|touch| !touch.access.is_visible);
        for Touch { access, cells, is_bare } in touches {
            let position = variables.index(&access.object);
            let rank = variables.shapes[position].dimensions.len();
            let array = Tuple::flat(Some(variables.names[position].as_str().into()), vec![None; rank]);
            let coordinates = counters.clone().chain(self.dims..self.dims + rank);
            let mut relation = parameters.union(Space::map(tuple.clone(), array), &cells, coordinates);
            if !is_bare {
                relation = relation.coalesce()?.gist_domain(&domain.value)?;
            }
            let relation = Formula::of(&relation)?;
            if relation.value.parts().is_empty() {
                continue;
            }
            let known = accesses.iter().position(|it| it.action == access.action && it.relation.text == relation.text);
            listing.add(&access, known.unwrap_or(accesses.len()));
            if known.is_none() {
                accesses.push(Access { is_scalar: false, ..Access::new(access.action, relation) });
                listing.visible += usize::from(access.is_visible);
            }
        }
        let name = name_of(tuple).into();
        Ok((
            Statement { name, domain: Some(domain), accesses, is_region: draft.is_region, ..Statement::default() },
            listing,
        ))
    }

    /// `loops` are those that have statements, and `controls` the thread-local parameters and counters.
    fn source_statement(
        &mut self,
        number: usize,
        listing: Listing,
        variables: &Variables,
        loops: &[usize],
        controls: &[VariableId],
    ) -> Result<SourceStatement> {
        let (text, statement) = (self.text(number), &self.statements[number]);
        let effects: Vec<_> =
            statement.calls.iter().map(|(name, _)| self.unit.effects_of(name)).collect::<Result<_>>()?;
        let doubts = self.unit.doubts.touching(&statement.tokens);
        let may_differ = doubts.iter().any(|it| matches!(it.subject, Subject::Expansion { is_certain: false, .. }));
        let counters = statement.loops.iter().map(|&around| self.loops[around].counter).filter(|_| may_differ);
        let is_named =
            |local: &VariableId| doubts.iter().any(|it| it.unseen.words.contains(&self.declared(*local).name));
        let locals = self.locals.keys().copied().take_while(|_| may_differ).filter(is_named);
        let locals = locals.filter(|&local| self.is_in_scope(local, number) && !self.is_counter(local));
        let mentioned = self.program.mentioned_in(&statement.tokens).chain(statement.declares);
        let mentions: BTreeSet<_> =
            mentioned.chain(counters).chain(locals).flat_map(|it| variables.positions(it)).collect();
        let is_array = |variable: &VariableId| self.declared(*variable).rank() > 0;
        Ok(SourceStatement {
            line: self.unit.line(statement.tokens.start),
            loops: statement.loops.iter().filter_map(|around| loops.binary_search(around).ok()).collect(),
            text,
            mentions: mentions.into_iter().collect(),
            other_names: self.other_names(statement, variables),
            visible_accesses: listing.visible,
            evaluation: listing.evaluation.into_iter().map(|(_, evaluated)| evaluated).collect(),
            calls_touch_arrays: effects.iter().any(|it| it.reads_anything || it.reads.iter().any(is_array)),
            may_set_errno: effects.iter().any(|it| it.may_set_errno),
            obstacle_to_threads: self.obstacle_to_threads(statement, controls)?,
        })
    }

    /// An array of structures is left out if only its members are accessed.
    fn arrays(&self, variables: &Variables, described: &[Variable]) -> Vec<Array> {
        let touched: BTreeSet<_> = self.statements.iter().flat_map(|it| &it.accesses).map(|it| &it.object).collect();
        let is_listed = |object: &Object| touched.contains(object) || variables.positions(object.variable).len() == 1;
        described
            .iter()
            .zip(&variables.all)
            .filter(|(_, object)| is_listed(object))
            .filter_map(|(it, _)| array(it))
            .collect()
    }

    fn source_loop(&self, number: usize, variables: &Variables, loops: &[usize]) -> SourceLoop {
        let around = &self.loops[number];
        SourceLoop {
            counter: variables.position(around.counter).expect("a loop's header names its counter"),
            line: self.unit.line(around.token),
            step: around.step.clone(),
            parent: around.outer.last().and_then(|outer| loops.binary_search(outer).ok()),
        }
    }

    /// What is known of the parameters, and the assumptions among that.
    fn context(&self, parameters: &Parameters) -> Result<(Formula, Vec<Assumption>)> {
        let set_of = |sets: &[Conjunct]| parameters.union(Space::params(), sets, std::iter::empty());
        let mut signs = Conjunct::universe(self.dims);
        let unsigned = parameters.columns.iter().filter(|&&column| !self.solver.params[column].is_signed);
        unsigned.for_each(|&column| signs.add_inequality(Row::var(column)));
        let (mut context, mut assumptions) = (set_of(&[signs]), Vec::<Assumption>::new());
        let mut known = context.clone();
        let mut exclusions: Vec<_> = self.solver.exclusions.iter().collect();
        exclusions.order_by_key(|exclusion| exclusion.is_remote);
        for exclusion in exclusions {
            let condition = set_of(&self.solver.condition_against(exclusion)?).coalesce()?;
            if known.is_subset(&condition)? {
                continue;
            }
            known = known.intersect(&condition)?.coalesce()?;
            if !exclusion.is_remote {
                context = known.clone();
            }
            let reason = format!("line {}: {}", self.unit.line(exclusion.token), exclusion.cause);
            assumptions.push(Assumption { condition, reason });
        }
        Ok((Formula::of(&context)?, assumptions))
    }
}

/// The accesses that keep a statement in order with those that have effects.
fn side_effects(statement: &Tuple, order: Order, params: &Params) -> Result<Vec<Access>> {
    let actions: &[Action] = match order {
        Order::Free => return Ok(Vec::new()),
        Order::BetweenEffects => &[Action::Read],
        Order::HasEffects => &[Action::Read, Action::MustWrite],
    };
    let space = Space::map(statement.clone(), Tuple::flat(Some(SIDE_EFFECTS.into()), Vec::new()));
    let relation = Formula::of(&Union::new(params.clone(), vec![Relation::universe(space, params.len())]))?;
    Ok(actions.iter().map(|&action| Access { is_scalar: false, ..Access::new(action, relation.clone()) }).collect())
}

fn array(variable: &Variable) -> Option<Array> {
    let sizes = variable.sizes.iter().map(|size| size.as_deref().unwrap_or("*").into()).collect();
    let is_array = matches!(variable.role, Role::Data) && !variable.sizes.is_empty();
    is_array.then(|| Array { name: variable.name.clone(), element: variable.element_type.clone(), sizes })
}
