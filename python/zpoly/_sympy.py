"""Counts as expressions of SymPy, by way of their JSON. This is imported only once SymPy asks for one."""

import json
from typing import Any

import sympy

from zpoly._errors import InputError

_INFINITIES = {"infty": sympy.oo, "-infty": -sympy.oo, "NaN": sympy.nan}


def expression(text: str) -> Any:
    """The function in `text`, as a `Piecewise` unless one formula holds everywhere."""
    function = json.loads(text)
    outside = sympy.nan if function.get("partial") or function["type"] == "quotient" else sympy.S.Zero
    tuples = {json.dumps(piece["domain"]["output"]) for piece in function["pieces"]}
    if len(tuples) > 1:
        raise InputError("the function has several tuples; `intersect_domain` picks one")
    pieces = []
    for piece in function["pieces"]:
        variables = (piece["domain"]["output"] or {"variables": []})["variables"]
        symbols = [sympy.Symbol(name) for name in function["parameters"] + variables]
        condition = sympy.Or(*(_conjunction(disjunct, symbols) for disjunct in piece["domain"]["disjuncts"]))
        if "denominator" in piece:
            divisors = [_polynomial(it, symbols) for it in [piece["denominator"], *piece["cancelled"]]]
            value = _polynomial(piece["numerator"], symbols) / divisors[0]
            condition = sympy.And(condition, *(sympy.Ne(divisor, 0) for divisor in divisors))
        else:
            candidates = [_polynomial(it, symbols) for it in piece["polynomials"]]
            value = (
                (sympy.Min if piece["fold"] == "min" else sympy.Max)(*candidates) if candidates[1:] else candidates[0]
            )
        pieces.append((value, condition))
    return sympy.Piecewise(*pieces, (outside, True))


def _form(row: list[int], columns: list[Any]) -> Any:
    """`row` ends with the constant. It has zeros for the floors that `columns` lacks so far."""
    return sympy.Add(*(factor * column for factor, column in zip(row[:-1], columns, strict=False)), row[-1])


def _columns(floors: list[dict[str, Any]], symbols: list[Any]) -> list[Any]:
    columns = list(symbols)
    for floor in floors:
        columns.append(sympy.floor(_form(floor["numerator"], columns) / floor["denominator"]))
    return columns


def _conjunction(disjunct: dict[str, Any], symbols: list[Any]) -> Any:
    columns = _columns(disjunct["floors"], symbols)
    return sympy.And(
        *(sympy.Eq(_form(row, columns) - row[-1], -row[-1]) for row in disjunct["equalities"]),
        *(sympy.Ge(_form(row, columns) - row[-1], -row[-1]) for row in disjunct["inequalities"]),
    )


def _polynomial(polynomial: dict[str, Any], symbols: list[Any]) -> Any:
    if polynomial["infinity"]:
        return _INFINITIES[polynomial["infinity"]]
    columns = _columns(polynomial["floors"], symbols)
    return sympy.Add(
        *(
            sympy.Rational(term["numerator"], term["denominator"])
            * sympy.Mul(*(column**power for column, power in zip(columns, term["powers"], strict=True)))
            for term in polynomial["terms"]
        )
    )
