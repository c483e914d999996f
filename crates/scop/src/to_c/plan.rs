//! The generated program, and what each of its loops and calls stands for in the tree.
//!
//! A statement may reach several leaves. It is renamed at each, so that a call tells its leaf and with
//! it the band member of each loop around it.

use zpoly_loops::codegen::program::{AstNode, Loop, Program, Sum};
use zpoly_loops::codegen::{Input, generate};
use zpoly_loops::forms::whole_spaces;
use zpoly_loops::transform::{Loops, TreeLoop};
use zpoly_loops::tree::{Node, Tree};
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::{Space, Tuple, Union};

use super::buffers::Buffer;
use super::names::Names;
use super::storage::{Place, Temporary, temporaries};
use super::threads::has_own_openmp;
use crate::model::{Access, Scop, name_of};
use crate::source::Source;

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    /// The code is shown, and needs to be right only for these parameters.
    Screen { assuming: Option<&'a Union> },
    /// It goes into the file, which may be compiled with any compiler and any flags.
    File,
}

pub struct Plan<'a> {
    pub scop: &'a Scop,
    pub source: &'a Source,
    pub is_for_file: bool,
    pub program: Program,
    pub loops: Loops,
    /// One for each of `loops`.
    pub pragmas: Vec<Pragmas>,
    /// The name of a call is a position in this list.
    sites: Vec<Site>,
    pub temporaries: Vec<Temporary>,
}

/// What a compiler may be told of a loop.
#[derive(Clone, Copy)]
pub struct Pragmas {
    /// It gets threads, unless a loop around it has them.
    pub threads: bool,
    /// If it is an innermost loop, it may be vectorised without tests for overlap.
    pub vectors: bool,
}

/// A statement at one leaf.
pub struct Site {
    /// Its position in the SCoP.
    pub statement: usize,
    /// The positions of the loops around the leaf.
    loops: Vec<usize>,
}

pub type Call<'a> = (&'a Site, &'a [Sum]);

impl<'a> Plan<'a> {
    pub fn new(
        scop: &'a Scop,
        source: &'a Source,
        uses_openmp: bool,
        destination: Destination,
        names: &mut Names,
    ) -> Result<Plan<'a>> {
        let (validity, origin, tree) = (scop.validity()?, scop.schedule_origin(), scop.separated_tree()?);
        let (loops, mut pragmas) = (Loops::of(&tree)?, Vec::new());
        let uses_openmp = uses_openmp && !has_own_openmp(&source.file);
        let has_chosen = origin.is_by_optimizer() || loops.all().iter().any(|place| place.member.coincident);
        for place in loops.all() {
            let statements = place.statements().filter_map(|tuple| scop.position_of(tuple));
            let threads = uses_openmp
                && (place.member.coincident || !has_chosen)
                && source.obstacle_to_threads(statements).is_none();
            let vectors = !origin.is_as_written() && place.is_affine();
            let is_parallel = (threads || vectors) && validity.is_parallel(&place.times)?;
            pragmas.push(Pragmas { threads: threads && is_parallel, vectors: vectors && is_parallel });
        }
        let temporaries = temporaries(scop, source, &loops, &pragmas, names)?;
        let (mut root, mut renamer) = ((*tree.root).clone(), Renamer { scop, loops: loops.all(), sites: Vec::new() });
        renamer.rename(&mut root, &whole_spaces(&tree.domain), &[])?;
        let (tree, sites) = (Tree::new(tree.domain, root), renamer.sites);
        let (is_for_file, assuming) = match destination {
            Destination::Screen { assuming } => (false, assuming),
            Destination::File => (true, None),
        };
        let known = scop.context_with(assuming)?;
        let input = if temporaries.is_empty() { Input::Tree(&tree) } else { Input::WholeIterations(&tree) };
        let program = generate(input, Some(&known))?;
        if let Some(name) = program.params.iter().find(|name| !scop.params().contains(name)) {
            return Err(Error::invalid(format!("`{name}` is no parameter of the SCoP")));
        }
        Ok(Plan { scop, source, is_for_file, program, loops, pragmas, sites, temporaries })
    }

    /// The call that `statement` is, if it is one.
    pub fn call<'s>(&'s self, statement: &'s AstNode) -> Option<Call<'s>> {
        let AstNode::Call { name, arguments } = statement else { return None };
        Some((&self.sites[name.as_ref()?.parse::<usize>().ok()?], arguments))
    }

    /// The calls in `code`, but for those in the loops that `is_skipped`.
    pub fn calls<'s>(&'s self, code: &'s [AstNode], is_skipped: &dyn Fn(&Loop) -> bool) -> Vec<Call<'s>> {
        let (mut calls, mut open): (_, Vec<&AstNode>) = (Vec::new(), code.iter().collect());
        while let Some(statement) = open.pop() {
            calls.extend(self.call(statement));
            if !matches!(statement, AstNode::For(nest) if is_skipped(nest)) {
                open.extend(statement.inside());
            }
        }
        calls
    }

    /// The position among the tree's loops of a generated one, unless it runs through what the tree leaves unordered.
    pub fn position_of(&self, nest: &Loop) -> Option<usize> {
        let mut statement = nest.body.iter().find(|it| !matches!(it, AstNode::Comment(_)))?;
        while let Some(inner) = statement.inside().find(|it| !matches!(it, AstNode::Comment(_))) {
            statement = inner;
        }
        self.call(statement)?.0.loops.get(nest.iterator).copied()
    }

    /// The accesses of the statement at this position to a temporary.
    pub fn accesses(&self, temporary: &Temporary, statement: usize) -> impl Iterator<Item = &Access> {
        self.scop.statements[statement].accesses.iter().filter(|access| name_of(access.array()) == temporary.array)
    }

    /// Whether there are such accesses, and each instance of the statement has them all.
    pub fn accesses_each_time(&self, temporary: &Temporary, statement: usize) -> Result<bool> {
        let instances = self.scop.union_of(&self.scop.statements[statement].domain);
        for access in self.accesses(temporary, statement) {
            if !instances.is_subset(&access.relation.value.domain())? {
                return Ok(false);
            }
        }
        Ok(self.accesses(temporary, statement).next().is_some())
    }

    pub fn has_copies_per_thread(&self) -> bool {
        self.buffers().any(|(_, buffer)| buffer.is_per_thread)
    }

    pub fn buffers(&self) -> impl Iterator<Item = (&Temporary, &Buffer)> {
        self.temporaries
            .iter()
            .filter_map(|it| if let Place::Heap(buffer) = &it.place { Some((it, &**buffer)) } else { None })
    }
}

struct Renamer<'a> {
    scop: &'a Scop,
    loops: &'a [TreeLoop],
    sites: Vec<Site>,
}

impl Renamer<'_> {
    /// `statements` are those that may reach `node`, which is at `path`.
    fn rename(&mut self, node: &mut Node, statements: &Union, path: &[usize]) -> Result<()> {
        budget::check()?;
        let below = |child: usize| [path, &[child]].concat();
        match node {
            Node::Leaf => *node = self.renaming(statements, path),
            Node::Sequence(branches) | Node::Set(branches) => {
                for (position, branch) in branches.iter_mut().enumerate() {
                    let statements = whole_spaces(&statements.intersect(&branch.filter)?);
                    self.rename(&mut branch.child, &statements, &below(position))?;
                }
            }
            _ => node.children_mut().into_iter().try_for_each(|child| self.rename(child, statements, &below(0)))?,
        }
        Ok(())
    }

    fn renaming(&mut self, statements: &Union, path: &[usize]) -> Node {
        let loops: Vec<usize> = (0..self.loops.len()).filter(|&at| path.starts_with(&self.loops[at].path)).collect();
        let mut parts = Vec::new();
        for part in statements.identity().parts() {
            let Some(tuple) = part.space().input() else { continue };
            let Some(statement) = self.scop.position_of(tuple) else { continue };
            let renamed = Tuple::flat(Some(self.sites.len().to_string().into()), vec![None; tuple.len()]);
            parts.push(part.with_space(Space::map(tuple.clone(), renamed)));
            self.sites.push(Site { statement, loops: loops.clone() });
        }
        let expansion = statements.with_parts(parts);
        Node::Expansion { contraction: expansion.inverse(), expansion, child: Box::new(Node::Leaf) }
    }
}
