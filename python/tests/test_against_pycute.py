"""The algebra of layouts gives what CuTe's does. NVIDIA's pycute judges the answers."""

import math
import random
from typing import Any

import pycute
import pytest

import zpoly

SEEDS = range(60)


def one_to_one(rng: random.Random, sizes: list[int], gaps: tuple[int, ...]) -> Any:
    """A layout with these sizes, whose strides leave such gaps."""
    strides, reach = [0] * len(sizes), 1
    for position in rng.sample(range(len(sizes)), len(sizes)):
        strides[position] = reach * rng.choice(gaps)
        reach = strides[position] * sizes[position]
    return pycute.Layout(tuple(sizes), tuple(strides))


def any_sizes(rng: random.Random) -> list[int]:
    return rng.choices((1, 2, 3, 4, 5, 8, 16), k=rng.randint(2, 4))


def ours(expression: str) -> object:
    return zpoly.Calculator().evaluate(expression)


def text(layout: Any) -> str:
    return str(pycute.coalesce(layout)).replace(" ", "")


@pytest.mark.parametrize("seed", SEEDS)
def test_coalesce(seed: int) -> None:
    rng = random.Random(seed)
    sizes = any_sizes(rng)
    layout = pycute.Layout(tuple(sizes), tuple(rng.choices((0, 1, 2, 3, 4, 6, 8, 16), k=len(sizes))))
    assert ours(f'cute (layout "{layout}")') == text(layout)


@pytest.mark.parametrize("seed", SEEDS)
def test_complement(seed: int) -> None:
    rng = random.Random(seed)
    layout = one_to_one(rng, any_sizes(rng), (1, 1, 2, 3))
    total = rng.randint(1, 4 * pycute.cosize(layout))
    assert ours(f'cute complement(layout "{layout}", {total})') == text(pycute.complement(layout, total))


@pytest.mark.parametrize("seed", SEEDS)
def test_inverses(seed: int) -> None:
    rng = random.Random(seed)
    layout = one_to_one(rng, any_sizes(rng), (1, 1, 2))
    assert ours(f'cute (right_inverse (layout "{layout}"))') == text(pycute.right_inverse(layout))
    compact = one_to_one(rng, any_sizes(rng), (1,))
    assert ours(f'cute ((layout "{compact}")^-1)') == text(pycute.left_inverse(compact))


@pytest.mark.parametrize("seed", SEEDS)
def test_composition(seed: int) -> None:
    rng = random.Random(seed)
    factors = rng.choices((2, 2, 3, 4, 5), k=6)
    outer = one_to_one(rng, [math.prod(factors[start : start + 2]) for start in (0, 2, 4)], (1, 2, 3))
    modes = [(size, math.prod(factors[:position])) for position, size in enumerate(factors)]
    inner = pycute.Layout(*zip(*rng.sample(modes, rng.randint(2, 6)), strict=True))
    assert ours(f'cute ((layout "{inner}") . (layout "{outer}"))') == text(pycute.composition(outer, inner))


@pytest.mark.parametrize("seed", SEEDS)
def test_swizzled_modes(seed: int) -> None:
    rng = random.Random(seed)
    flat = one_to_one(rng, rng.choices((2, 4, 8), k=3), (1,))
    layout = pycute.make_layout(flat[0], pycute.make_layout(flat[1], flat[2]))
    bits = rng.randint(1, 3)
    swizzled = pycute.ComposedLayout(pycute.Swizzle(bits, rng.randint(0, 2), bits + rng.randint(0, 2)), 0, layout)
    i, j = (rng.randrange(pycute.size(layout[mode])) for mode in (0, 1))
    assert ours(f'(modes "{swizzled}")({{ [{i}, {j}] }}) = {{ [{swizzled(i, j)}] }}') is True
    assert ours(f'(modes (cute (modes "{swizzled}"))) = (modes "{swizzled}")') is True
