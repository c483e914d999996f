"""Seeded texts of sets and maps, which zpoly and islpy both read."""

import random

SEEDS = range(25)


def form(rng, names):
    return " + ".join(f"{rng.randint(-3, 3)}*{name}" for name in rng.sample(names, 2)) + f" + {rng.randint(-4, 6)}"


def condition(rng, variables, parameters):
    names = variables + parameters

    def atom():
        return rng.choice([f"{form(rng, names)} >= 0"] * 3 + [f"({form(rng, variables)}) mod {rng.randint(2, 3)} = 0"])

    cases = " or ".join(f"({atom()} and {atom()})" for _ in range(rng.randint(1, 2)))
    return f"-4 <= {', '.join(variables)} <= 5 and ({cases})"


def set_text(rng, parameters=("n",)):
    return f"[{', '.join(parameters)}] -> {{ S[i, j] : {condition(rng, ['i', 'j'], list(parameters))} }}"


def map_text(rng):
    shift = f"k = i + {rng.randint(-1, 1)}*j + {rng.randint(0, 2)}"
    if rng.random() < 0.5:
        shift += f" and l = {rng.randint(0, 2)}*j"
    return f"[n] -> {{ S[i, j] -> S[k, l] : {shift} and {condition(rng, ['i', 'j', 'l'], ['n'])} }}"


def texts(seed, kinds):
    """One text for each letter: `s` is a set, `m` a map, `p` values of `n`, and `f` a set without parameters."""
    rng = random.Random(seed)
    makers = {
        "s": set_text,
        "m": map_text,
        "f": lambda rng: set_text(rng, ()),
        "p": lambda rng: f"[n] -> {{ : n >= {rng.randint(-2, 2)} }}",
    }
    return [makers[kind](rng) for kind in kinds]
