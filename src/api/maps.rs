//! What only maps can do.

use zpoly_notation::{cute, mlir, triton};
use zpoly_scop::from_c::index_map;
use zpoly_sets::closure::{Closure, powers, transitive_closure};
use zpoly_sets::error as engine;

use super::{Error, Function, Integer, Map, Order, Set, computed};
use crate::operations::dataflow::Sinks;
use crate::operations::{function, reflexive_closure};

fn with_exactness(closure: Closure) -> (Map, bool) {
    (Map(closure.map), closure.is_exact)
}

fn sinks<'a>(accesses: &'a Map, order: Order<'a>) -> engine::Result<Sinks<'a>> {
    match order {
        Order::Map(schedule) => Ok(Sinks::under_map(&accesses.0, &schedule.0)),
        Order::Schedule(tree) => Sinks::under_tree(&accesses.0, &tree.0),
    }
}

impl Map {
    /// Every pair of an element of `domain` and one of `range`.
    pub fn from_domain_and_range(domain: &Set, range: &Set) -> Result<Map, Error> {
        computed(|| domain.0.pairs(&range.0)).map(Map)
    }

    /// The image of `set`.
    pub fn apply(&self, set: &Set) -> Result<Set, Error> {
        computed(|| self.0.apply(&set.0)).map(Set)
    }

    /// The composition: this map first, then `next`.
    pub fn then(&self, next: &Map) -> Result<Map, Error> {
        computed(|| self.0.then(&next.0)).map(Map)
    }

    /// `c -> b` from each `a -> b` here and `a -> c` in `change`.
    pub fn apply_domain(&self, change: &Map) -> Result<Map, Error> {
        computed(|| change.0.inverse().then(&self.0)).map(Map)
    }

    /// Each pair turned around.
    pub fn inverse(&self) -> Result<Map, Error> {
        computed(|| Ok(self.0.inverse())).map(Map)
    }

    /// The elements that have an image.
    pub fn domain(&self) -> Result<Set, Error> {
        computed(|| Ok(self.0.domain())).map(Set)
    }

    /// The elements that are an image.
    pub fn range(&self) -> Result<Set, Error> {
        computed(|| Ok(self.0.range())).map(Set)
    }

    /// The pairs that start in `set`.
    pub fn intersect_domain(&self, set: &Set) -> Result<Map, Error> {
        computed(|| self.0.intersect_domain(&set.0)).map(Map)
    }

    /// The pairs that end in `set`.
    pub fn intersect_range(&self, set: &Set) -> Result<Map, Error> {
        computed(|| self.0.intersect_range(&set.0)).map(Map)
    }

    /// The pairs that do not start in `set`.
    pub fn subtract_domain(&self, set: &Set) -> Result<Map, Error> {
        computed(|| self.0.subtract_domain(&set.0)).map(Map)
    }

    /// The pairs that do not end in `set`.
    pub fn subtract_range(&self, set: &Set) -> Result<Map, Error> {
        computed(|| self.0.subtract_range(&set.0)).map(Map)
    }

    /// A simpler map that agrees with this one on the domain `context`.
    pub fn gist_domain(&self, context: &Set) -> Result<Map, Error> {
        computed(|| self.0.gist_domain(&context.0)).map(Map)
    }

    /// A simpler map that agrees with this one on the range `context`.
    pub fn gist_range(&self, context: &Set) -> Result<Map, Error> {
        computed(|| Ok(self.0.inverse().gist_domain(&context.0)?.inverse())).map(Map)
    }

    /// The distances `b - a` of the pairs `a -> b` that stay within one space.
    pub fn deltas(&self) -> Result<Set, Error> {
        computed(|| Ok(self.0.deltas())).map(Set)
    }

    /// `[a -> b] -> b - a` for the pairs that stay within one space.
    pub fn deltas_map(&self) -> Result<Map, Error> {
        computed(|| Ok(self.0.deltas_map())).map(Map)
    }

    /// `[a -> b] -> a` for each pair.
    pub fn domain_map(&self) -> Result<Map, Error> {
        computed(|| Ok(self.0.domain_map())).map(Map)
    }

    /// `[a -> b] -> b` for each pair.
    pub fn range_map(&self) -> Result<Map, Error> {
        computed(|| Ok(self.0.range_map())).map(Map)
    }

    /// The set of the pairs `[a -> b]`.
    pub fn wrap(&self) -> Result<Set, Error> {
        computed(|| Ok(self.0.wrap())).map(Set)
    }

    /// `[a -> c] -> [b -> d]` from `[a -> b] -> [c -> d]`.
    pub fn zip(&self) -> Result<Map, Error> {
        computed(|| Ok(self.0.zip())).map(Map)
    }

    /// `a -> [b -> c]` from `[a -> b] -> c`.
    pub fn curry(&self) -> Result<Map, Error> {
        computed(|| Ok(self.0.curry())).map(Map)
    }

    /// `[a -> b] -> c` from `a -> [b -> c]`.
    pub fn uncurry(&self) -> Result<Map, Error> {
        computed(|| Ok(self.0.uncurry())).map(Map)
    }

    /// `a -> [b -> c]` from `a -> b` here and `a -> c` in `other`.
    pub fn range_product(&self, other: &Map) -> Result<Map, Error> {
        computed(|| self.0.cross_range(&other.0)).map(Map)
    }

    /// `[a -> b] -> c` from `a -> c` here and `b -> c` in `other`.
    pub fn domain_product(&self, other: &Map) -> Result<Map, Error> {
        computed(|| Ok(self.0.inverse().cross_range(&other.0.inverse())?.inverse())).map(Map)
    }

    /// Whether no element has two images.
    pub fn is_single_valued(&self) -> Result<bool, Error> {
        computed(|| self.0.is_single_valued())
    }

    /// Whether no two elements have the same image.
    pub fn is_injective(&self) -> Result<bool, Error> {
        computed(|| self.0.inverse().is_single_valued())
    }

    /// Whether it is single-valued and injective.
    pub fn is_bijective(&self) -> Result<bool, Error> {
        Ok(self.is_single_valued()? && self.is_injective()?)
    }

    /// The same map with each output as an expression. It has to be single-valued.
    pub fn to_function(&self) -> Result<Function, Error> {
        computed(|| function(&self.0)).map(Function)
    }

    /// The map composed with itself so many times. A negative exponent takes the inverse.
    pub fn fixed_power(&self, exponent: impl Into<Integer>) -> Result<Map, Error> {
        computed(|| self.0.power(&exponent.into().0)).map(Map)
    }

    /// `[k] -> [a -> b]` for the paths of `k >= 1` steps or a superset, and whether it is known to be exact.
    pub fn power(&self) -> Result<(Map, bool), Error> {
        computed(|| powers(&self.0)).map(with_exactness)
    }

    /// The transitive closure or a superset of it, and whether it is known to be exact.
    pub fn transitive_closure(&self) -> Result<(Map, bool), Error> {
        computed(|| transitive_closure(&self.0)).map(with_exactness)
    }

    /// The same with the identity on the domain and the range.
    pub fn reflexive_transitive_closure(&self) -> Result<(Map, bool), Error> {
        computed(|| reflexive_closure(&self.0)).map(with_exactness)
    }

    /// For each of these accesses, the last earlier instance in `sources` that accesses the same cell,
    /// as a map from source to sink; and the accesses that have none.
    ///
    /// ```
    /// use zpoly::Map;
    ///
    /// let (reads, writes): (Map, Map) = ("{ S[i] -> A[i - 1] }".parse()?, "{ S[i] -> A[i] }".parse()?);
    /// let schedule: Map = "{ S[i] -> [i] : 0 <= i < 9 }".parse()?;
    /// let (flow, live_in) = reads.intersect_domain(&schedule.domain()?)?.last_sources(&writes, &schedule)?;
    /// assert_eq!(flow, "{ S[i] -> S[i + 1] : 0 <= i < 8 }".parse()?);
    /// assert_eq!(live_in, "{ S[0] -> A[-1] }".parse()?);
    /// # Ok::<(), zpoly::Error>(())
    /// ```
    pub fn last_sources<'a>(&self, sources: &Map, order: impl Into<Order<'a>>) -> Result<(Map, Map), Error> {
        let (flow, unsourced) = computed(|| sinks(self, order.into())?.last_sources(&sources.0))?;
        Ok((Map(flow), Map(unsourced)))
    }

    /// For each of these accesses, all earlier instances in `sources` that access the same cell.
    pub fn all_sources<'a>(&self, sources: &Map, order: impl Into<Order<'a>>) -> Result<Map, Error> {
        computed(|| sinks(self, order.into())?.all_sources(&sources.0)).map(Map)
    }

    /// For each of these accesses, the last source in `must`, and the sources in `may` since then.
    pub fn possible_sources<'a>(&self, must: &Map, may: &Map, order: impl Into<Order<'a>>) -> Result<Map, Error> {
        computed(|| sinks(self, order.into())?.possible_sources(&must.0, &may.0)).map(Map)
    }
}

/// The layouts of tensors.
impl Map {
    /// A layout of CuTe, as the map from each index to its offset.
    ///
    /// ```
    /// use zpoly::Map;
    ///
    /// let layout = Map::from_cute("(4,2):(2,1)")?;
    /// assert_eq!(layout.inverse()?.to_cute()?, "(2,4):(4,1)");
    /// assert_eq!(layout.layout_complement(48)?.to_cute()?, "6:8");
    /// # Ok::<(), zpoly::Error>(())
    /// ```
    pub fn from_cute(text: &str) -> Result<Map, Error> {
        computed(|| cute::read_layout(text)).map(Map)
    }

    /// A layout of CuTe, with one input for each top-level mode.
    pub fn from_cute_modes(text: &str) -> Result<Map, Error> {
        computed(|| cute::read_modes(text)).map(Map)
    }

    /// The `shape:stride` of a layout, coalesced, and with a swizzle if it needs one.
    pub fn to_cute(&self) -> Result<String, Error> {
        computed(|| cute::write(&self.0))
    }

    /// CuTe's complement: the increasing layout that, added to this one, covers `size` offsets once.
    pub fn layout_complement(&self, size: impl Into<Integer>) -> Result<Map, Error> {
        computed(|| cute::complement(&self.0, &size.into().0)).map(Map)
    }

    /// CuTe's right inverse: the longest layout `R` with `L(R(k)) = k`.
    pub fn right_inverse(&self) -> Result<Map, Error> {
        computed(|| cute::right_inverse(&self.0)).map(Map)
    }

    /// The one `#ttg.linear`, `#ttg.shared_linear` or `#ttg.blocked` in `text`.
    pub fn from_triton(text: &str) -> Result<Map, Error> {
        computed(|| mlir::read_layout(text)).map(Map)
    }

    /// The bases of a map that is linear over GF(2), as a `#ttg.linear`.
    pub fn to_triton(&self) -> Result<String, Error> {
        computed(|| triton::write(&self.0))
    }

    /// The map from `domain` to the value of an expression of C, such as a subscript from a kernel.
    pub fn from_index(domain: &Set, expression: &str) -> Result<Map, Error> {
        computed(|| index_map(&domain.0, expression)).map(Map)
    }
}
