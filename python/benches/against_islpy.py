"""Times one mix of small and large calls through zpoly and through islpy, and compares their answers.

`python benches/against_islpy.py WORD...` runs the calls whose names contain one of the words.

A call runs once on each of its seeded inputs, which are read anew for every round: isl keeps some answers inside
the object, and a second call would only time that memory. The figure is the least CPU time of the rounds, over all
threads. The exit status is 1 if an answer differs.
"""

import gc
import random
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import islpy as isl

import zpoly

ROUNDS = 7
Text = Callable[[random.Random], str]
Work = Callable[..., Any]


def nest(rng: random.Random) -> str:
    a, b, c = rng.randint(0, 3), rng.randint(1, 3), rng.randint(0, 9)
    return f"[n] -> {{ S[i, j] : {a} <= i < n and 0 <= j <= {b}i + {c} }}"


def window(rng: random.Random) -> str:
    return f"[n] -> {{ S[i, j] : i + j >= {rng.randint(1, 9)} and j < {rng.randint(20, 99)} and i <= 2n }}"


def access(rng: random.Random) -> str:
    a, b = rng.randint(1, 3), rng.randint(-2, 2)
    return f"[n] -> {{ S[i, j] -> A[i + {a}j, j + {b}] : 0 <= i < n and 0 <= j <= i }}"


def layout(rng: random.Random) -> str:
    return f"{{ A[x, y] -> M[{rng.choice([64, 100, 128])}x + y] : 0 <= y < 64 }}"


def tiling(rng: random.Random) -> str:
    size = rng.choice([8, 16, 32])
    return f"{{ S[i, j] -> T[floor(i/{size}), floor(j/{size}), i mod {size}, j mod {size}] }}"


def halves(rng: random.Random) -> str:
    cut = rng.randint(1, 50)
    return f"[n] -> {{ S[i, j] : 0 <= j < n and 0 <= i <= {cut}; S[i, j] : 0 <= j < n and {cut} < i < 99 }}"


def triangle(rng: random.Random) -> str:
    return f"{{ S[i, j] : 0 <= j <= i < {rng.randint(60, 70)} and (i + j) mod 3 != 1 }}"


def steps(rng: random.Random) -> str:
    moves = [f"[i + {rng.randint(1, 2)}, j]", f"[i, j + {rng.randint(1, 3)}]"]
    return "[n] -> { " + "; ".join(f"[i, j] -> {move} : 0 <= i, j < n" for move in moves) + " }"


def boxes(rng: random.Random) -> str:
    def side(name: str) -> str:
        start = rng.randint(0, 60)
        return f"{start} <= {name} <= {start + rng.randint(5, 30)}"

    return "{ " + "; ".join(f"[i, j, k] : {' and '.join(map(side, 'ijk'))}" for _ in range(30)) + " }"


def cells(rng: random.Random) -> str:
    corners = [(4 * x, 4 * y) for x in range(9) for y in range(9) if rng.random() < 0.9]
    return "{ " + "; ".join(f"[i, j] : {x} <= i < {x + 4} and {y} <= j < {y + 4}" for x, y in corners) + " }"


def polytope(rng: random.Random) -> str:
    def row() -> str:
        return " + ".join(f"{rng.randint(-3, 3)}*{name}" for name in "abxyz") + f" <= {rng.randint(5, 30)}"

    return f"{{ [a, b] -> [x, y, z] : 0 <= a, b, x, y, z <= 50 and {' and '.join(row() for _ in range(4))} }}"


def knapsack(rng: random.Random) -> str:
    total = " + ".join(f"{rng.randint(1000, 9999)}{name}" for name in "abcde")
    return f"{{ [a, b, c, d, e] : a, b, c, d, e >= 0 and {total} = {rng.randint(20000, 60000)} }}"


STATEMENTS = range(12)


def stencil(rng: random.Random, reach: int, shift: int) -> str:
    def cell(k: int) -> str:
        return f"A{(k + shift) % 3}[i + {rng.randint(-reach, reach)}, j + {rng.randint(-reach, reach)}]"

    accesses = (f"S{k}[t, i, j] -> {cell(k)} : 0 <= t < m and 0 < i, j < n" for k in STATEMENTS)
    return f"[m, n] -> {{ {'; '.join(accesses)} }}"


def reads(rng: random.Random) -> str:
    return stencil(rng, 1, 2)


def writes(rng: random.Random) -> str:
    return stencil(rng, 0, 0)


def order(_: random.Random) -> str:
    return "{ " + "; ".join(f"S{k}[t, i, j] -> [t, {k}, i, j]" for k in STATEMENTS) + " }"


def isl_flow(sinks: Any, sources: Any, schedule: Any) -> Any:
    accesses = isl.UnionAccessInfo.from_sink(sinks).set_must_source(sources).set_schedule_map(schedule)
    return accesses.compute_flow().get_must_dependence()


def isl_points(points: Any) -> list[tuple[int, ...]]:
    found: list[Any] = []
    points.foreach_point(found.append)
    return [tuple(point.get_coordinate_val(isl.dim_type.set, k).to_python() for k in (0, 1)) for point in found]


@dataclass
class Call:
    name: str
    inputs: int
    operands: list[Text]
    ours: Work
    theirs: Work | None = None
    """islpy's spelling, if it is another."""
    inside_last: bool = False
    """Whether the answers have to agree only inside the last operand."""


CALLS = [
    Call("read a set", 200, [], zpoly.Set, isl.Set),
    Call("print a set", 500, [nest], str),
    Call("is_empty", 500, [nest], lambda a: a.is_empty()),
    Call("union", 500, [nest, window], lambda a, b: a.union(b)),
    Call("intersect", 500, [nest, window], lambda a, b: a.intersect(b)),
    Call("intersect, then is_empty", 200, [nest, window], lambda a, b: a.intersect(b).is_empty()),
    Call("intersect, then print", 200, [nest, window], lambda a, b: str(a.intersect(b))),
    Call("subtract", 200, [nest, window], lambda a, b: a.subtract(b)),
    Call("is_subset", 200, [nest, nest], lambda a, b: a.is_subset(b)),
    Call("is_equal", 200, [nest, nest], lambda a, b: a.is_equal(b)),
    Call("gist", 200, [nest, window], lambda a, b: a.gist(b), inside_last=True),
    Call("coalesce", 200, [halves], lambda a: a.coalesce()),
    Call("lexmax", 200, [nest], lambda a: a.lexmax()),
    Call(
        "project_out",
        500,
        [nest],
        lambda a: a.project_out("j"),
        lambda a: a.project_out(isl.dim_type.set, 1, 1).set_tuple_name("S"),
    ),
    Call("reverse", 500, [access], lambda m: m.reverse()),
    Call("domain", 500, [access], lambda m: m.domain()),
    Call("range", 500, [access], lambda m: m.range()),
    Call("intersect_domain", 500, [access, window], lambda m, a: m.intersect_domain(a)),
    Call("apply", 200, [nest, tiling], lambda a, m: a.apply(m)),
    Call("apply_range", 500, [access, layout], lambda m, n: m.apply_range(n)),
    Call("is_injective", 200, [access], lambda m: m.is_injective()),
    Call("large: points", 3, [triangle], list, isl_points),
    Call("large: count_val", 3, [triangle], lambda a: a.count_val(), lambda a: a.count_val().to_python()),
    Call("large: subtract", 3, [boxes, boxes], lambda a, b: a.subtract(b)),
    Call("large: coalesce", 3, [cells], lambda a: a.coalesce()),
    Call("large: lexmin", 10, [polytope], lambda m: m.lexmin()),
    Call("large: is_empty", 10, [knapsack], lambda a: a.is_empty()),
    Call("large: transitive_closure", 5, [steps], lambda m: m.transitive_closure()[0]),
    Call("large: dataflow", 2, [reads, writes, order], lambda r, w, s: r.last_sources(w, s)[0], isl_flow),
]


def read(module: ModuleType, text: str) -> Any:
    """islpy gets its quicker class for one space wherever that will do."""
    kind = "Map" if "->" in text.split("{")[1] else "Set"
    return getattr(module, f"Union{kind}" if module is isl and "S1[" in text else kind)(text)


def inputs_of(module: ModuleType, call: Call) -> list[list[Any]]:
    rng = random.Random(call.name)
    return [[read(module, text(rng)) for text in call.operands] or [nest(rng)] for _ in range(call.inputs)]


def timed(work: Work, inputs: list[list[Any]]) -> tuple[float, list[Any]]:
    """The seconds a call, and the answers."""
    gc.collect()
    start = time.process_time()
    answers = [work(*operands) for operands in inputs]
    return (time.process_time() - start) / len(inputs), answers


def agree(call: Call, ours: Any, theirs: Any, operands: list[Any]) -> bool:
    if isinstance(ours, int):
        return bool(ours == theirs)
    if isinstance(ours, list):
        return ours == sorted(theirs)
    kind: Any = isl.UnionMap if isinstance(ours, zpoly.Map) else isl.UnionSet
    first, second = kind(str(ours)), kind(str(theirs))
    if call.inside_last:
        first, second = first.intersect(operands[-1]), second.intersect(operands[-1])
    return bool(first.is_equal(second))


def measure(call: Call) -> tuple[float, float, bool]:
    """The two take turns, so that a busy machine slows both."""
    rounds = []
    for _ in range(ROUNDS):
        our_time, ours = timed(call.ours, inputs_of(zpoly, call))
        their_time, theirs = timed(call.theirs or call.ours, inputs := inputs_of(isl, call))
        rounds.append((our_time, their_time))
    is_same = all(agree(call, *answers) for answers in zip(ours, theirs, inputs, strict=True))
    return min(ours for ours, _ in rounds), min(theirs for _, theirs in rounds), is_same


def main(words: list[str]) -> int:
    print("| Call | zpoly, µs | islpy, µs | Ratio |\n|---|--:|--:|--:|")
    ratios, differing = [], []
    for call in CALLS:
        if not words or any(word in call.name for word in words):
            ours, theirs, is_same = measure(call)
            ratios.append(theirs / ours)
            differing += [] if is_same else [call.name]
            print(f"| {call.name} | {ours * 1e6:.1f} | {theirs * 1e6:.1f} | {theirs / ours:.1f} |", flush=True)
    if not ratios:
        sys.exit("no call has such a name")
    mean = statistics.geometric_mean(ratios)
    print(f"\nThe geometric mean of the ratios is {mean:.1f}, and the least {min(ratios):.1f}.")
    print(f"The answers differ for: {', '.join(differing)}." if differing else "All answers agree.")
    return int(bool(differing))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
