//! The spaces that a value remembers although it has no point there, so that `complement` knows its universe.
//!
//! They can far outnumber the spaces that have points: a composition has one for each pair of statements, and
//! few of those hold a dependence. Hardly anything asks for them. So an operation only notes how they follow
//! from those of its operands, and the list is worked out when it is first needed.

use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::Space;
use super::space_algebra::{Pairing, Reshaping};
use crate::budget;
use crate::sorting::Sorting;

/// A longer history is replaced by its list, which bounds the memory that a loop holds on to, and the recursion.
const LONGEST_HISTORY: usize = 200;

/// A set of spaces. Cheap to clone and to combine.
#[derive(Clone, Default)]
pub(crate) struct Spaces(Option<Arc<Node>>);

struct Node {
    recipe: Recipe,
    /// The longest chain of recipes that leads to this one.
    depth: usize,
    /// Sorted and without repeats.
    list: OnceLock<Vec<Space>>,
}

/// Makes spaces, in any order, from two sorted lists.
pub(crate) type Rule = fn(&[Space], &[Space]) -> Vec<Space>;

enum Recipe {
    Listed(Vec<Space>),
    Either([Spaces; 2]),
    Reshaped(Spaces, Reshaping),
    Paired([Spaces; 2], Pairing),
    Derived([Spaces; 2], Rule),
}

impl Spaces {
    pub fn of(spaces: impl IntoIterator<Item = Space>) -> Spaces {
        let spaces = Vec::from_iter(spaces);
        if spaces.is_empty() { Spaces::default() } else { Spaces::from_recipe(Recipe::Listed(spaces)) }
    }

    /// Whether it is empty without working anything out.
    pub fn is_obviously_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn union(&self, other: &Spaces) -> Spaces {
        match (&self.0, &other.0) {
            (None, _) => other.clone(),
            (Some(mine), Some(theirs)) if !Arc::ptr_eq(mine, theirs) => {
                Spaces::from_recipe(Recipe::Either([self.clone(), other.clone()]))
            }
            _ => self.clone(),
        }
    }

    pub fn reshaped(&self, reshaping: Reshaping) -> Spaces {
        if self.0.is_none() {
            Spaces::default()
        } else {
            Spaces::from_recipe(Recipe::Reshaped(self.clone(), reshaping))
        }
    }

    pub fn paired(self, other: Spaces, pairing: Pairing) -> Spaces {
        Spaces::from_recipe(Recipe::Paired([self, other], pairing))
    }

    pub fn derived(self, other: Spaces, rule: Rule) -> Spaces {
        Spaces::from_recipe(Recipe::Derived([self, other], rule))
    }

    fn from_recipe(recipe: Recipe) -> Spaces {
        let depth_of = |spaces: &Spaces| spaces.0.as_ref().map_or(0, |node| node.depth);
        let depth = match &recipe {
            Recipe::Listed(_) => 0,
            Recipe::Reshaped(operand, _) => 1 + depth_of(operand),
            Recipe::Either([a, b]) | Recipe::Paired([a, b], _) | Recipe::Derived([a, b], _) => {
                1 + depth_of(a).max(depth_of(b))
            }
        };
        let spaces = Spaces(Some(Arc::new(Node { recipe, depth, list: OnceLock::new() })));
        if depth > LONGEST_HISTORY { Spaces::of(spaces.list().to_vec()) } else { spaces }
    }

    /// The spaces, sorted and without repeats.
    pub fn list(&self) -> &[Space] {
        let Some(node) = &self.0 else { return &[] };
        node.list.get_or_init(|| {
            let mut found = FxHashSet::default();
            node.gather(&mut FxHashSet::default(), &mut |space| {
                budget::checkpoint();
                found.insert(space);
            });
            let mut list = Vec::from_iter(found);
            list.put_in_order();
            list
        })
    }
}

impl Node {
    /// Calls `add` with each space, perhaps repeatedly. A chain of unions is walked without a list for each link.
    fn gather(&self, visited: &mut FxHashSet<*const Node>, add: &mut dyn FnMut(Space)) {
        match &self.recipe {
            _ if let Some(list) = self.list.get() => list.iter().cloned().for_each(add),
            Recipe::Listed(spaces) => spaces.iter().cloned().for_each(add),
            Recipe::Either(both) => {
                for node in both.iter().filter_map(|spaces| spaces.0.as_ref()) {
                    if visited.insert(Arc::as_ptr(node)) {
                        node.gather(visited, add);
                    }
                }
            }
            Recipe::Reshaped(operand, reshaping) => operand.list().iter().filter_map(reshaping).for_each(add),
            Recipe::Paired([left, right], pairing) => {
                for first in left.list() {
                    let partners = pairing.partners(first, right.list(), |space| space);
                    partners.iter().filter_map(|second| (pairing.space)(first, second)).for_each(&mut *add);
                }
            }
            Recipe::Derived([left, right], rule) => rule(left.list(), right.list()).into_iter().for_each(add),
        }
    }
}

impl fmt::Debug for Spaces {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.list().fmt(f)
    }
}
