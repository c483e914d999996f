//! Stable sorting that generates little code.
//!
//! The standard sort is compiled anew for each type and each comparison, at some 6 kB a time. Here a
//! caller gets only an insertion sort. Longer slices share one standard sort, which orders their positions.

use std::cmp::Ordering;

/// Up to this length, insertion is quicker than ordering positions.
const SHORT: usize = 10;

/// Stands in for the standard `sort` methods, with the same results.
pub trait Sorting<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Computes each key once.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn put_in_order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        if self.len() > SHORT {
            let positions = ordered_positions(self.len(), &mut |a, b| compare(&self[a], &self[b]));
            return permute(positions, &mut |a, b| self.swap(a, b));
        }
        for mut at in 1..self.len() {
            while at > 0 && compare(&self[at], &self[at - 1]).is_lt() {
                self.swap(at, at - 1);
                at -= 1;
            }
        }
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() > 1 {
            let keys: Vec<K> = self.iter().map(key).collect();
            let positions = ordered_positions(keys.len(), &mut |a, b| keys[a].cmp(&keys[b]));
            permute(positions, &mut |a, b| self.swap(a, b));
        }
    }
}

#[inline(never)]
fn ordered_positions(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

/// Moves the item at `sources[at]` to `at`, one cycle of the permutation after another.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start || source == at {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Sorting;
    use crate::testing::for_each_seed;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        for_each_seed(200, |rng| {
            let items: Vec<(u8, usize)> = (0..rng.usize(..40)).map(|position| (rng.u8(..6), position)).collect();
            let (mut expected, mut plain, mut cached) = (items.clone(), items.clone(), items);
            expected.sort_by_key(|item| item.0);
            plain.order_by_key(|item| item.0);
            cached.order_by_cached_key(|item| item.0);
            assert_eq!([&plain, &cached], [&expected; 2]);
        });
    }
}
