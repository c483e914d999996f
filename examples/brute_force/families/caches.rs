//! Cache misses and reuse distances, against a plain LRU stack.

use crate::trial::{Trial, Verdict};

/// A subscript, and its value for the counters `i` and `j`.
type Subscript = (&'static str, fn(usize, usize) -> usize);

const SUBSCRIPTS: [Subscript; 5] =
    [("i", |i, _| i), ("j", |_, j| j), ("j + 1", |_, j| j + 1), ("floor(i/2)", |i, _| i / 2), ("0", |_, _| 0)];

pub fn misses(trial: &mut Trial) -> Verdict {
    let (n, is_triangular) = (trial.rng.usize(1..=7), trial.one_in(2));
    let (row, cells_per_line, lines) = (n + trial.rng.usize(1..=3), trial.pick(&[1, 2, 4]), trial.rng.usize(1..=8));
    let cells = [(); 2].map(|()| [trial.pick(&SUBSCRIPTS), trial.pick(&SUBSCRIPTS)]);

    let (mut stack, mut cold, mut capacity) = (Vec::new(), 0, 0);
    for (i, j) in (0..n).flat_map(|i| (0..if is_triangular { i + 1 } else { n }).map(move |j| (i, j))) {
        for line in cells.map(|[(_, down), (_, across)]| (down(i, j) * row + across(i, j)) / cells_per_line) {
            let depth = stack.iter().position(|other| *other == line);
            cold += usize::from(depth.is_none());
            capacity += usize::from(depth >= Some(lines));
            stack.retain(|other| *other != line);
            stack.insert(0, line);
        }
    }

    let read = |[(down, _), (across, _)]: [Subscript; 2]| {
        format!("{{ 'kind': 'read', 'relation': '{{ S[i, j] -> A[{down}, {across}] }}' }}")
    };
    let (reads, end) = (cells.map(read).join(", "), if is_triangular { "i + 1" } else { "n" });
    let text = format!(
        "{{ 'name': 'nest', 'context': '[n] -> {{ : }}', 'arrays': [{{ 'name': 'A', 'type': 'float', 'sizes': ['*', '{row}'] }}], \
         'statements': [{{ 'name': 'S', 'domain': '[n] -> {{ S[i, j] : 0 <= i < n and 0 <= j < {end} }}', \
         'schedule': '{{ S[i, j] -> [i, j] }}', 'accesses': [{reads}] }}] }}"
    );
    let (scop, line) = (trial.define(&format!("substitute(scop(\"{text}\"), \"n\", {n})")), 4 * cells_per_line);
    trial.expect_truth(&format!("misses({scop}, {line}, {}) = ({cold}, {capacity})", line * lines), true)?;
    trial.expect_truth(&format!("number (card (where reuse({scop}, {line}) >= {lines})) = {capacity}"), true)
}
