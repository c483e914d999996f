"""Writes `VERSION.json` here, with pickles made by the installed zpoly. Run it once for each release."""

import base64
import json
import pickle
from pathlib import Path

import zpoly

SUMS = "void f(int n, double A[n][n]) {\n  for (int j = 0; j < N; j++)\n    for (int i = 1; i < n; i++)\n"
SUMS += "      S: A[i][j] += A[i - 1][j];\n}\n"

EXPRESSIONS = [
    'Set("[n] -> { S[i, j] : 0 <= j <= i < n and (i + j) mod 3 = 0; T[[a] -> [2^70]] }")',
    'Set("[n] -> { : n > 0 }")',
    'Set("{ [0] }") & Set("{ [1] }")',
    'Map("[n] -> { S[i] -> A[i // 4, i mod 4] : 0 <= i < n }")',
    'Map("{ }")',
    'Map("[n] -> { S[i] -> A[i // 4, i mod 4] : 0 <= i < n }").as_function()',
    'Set("[n] -> { [i, j] : 0 <= 2j <= i < n }").card()',
    'Set("{ [i] : i > 0 }").card()',
    'Set("{ }").card()',
    'Set("[n] -> { [i] : 1 <= i <= n }").dim_max("i")',
    'Polynomial("[n] -> { [i] -> i * n : 0 <= i <= n }").upper_bound()[0]',
    'Set("[n] -> { S[i, j] : 0 <= i, j < n }").compute_schedule("{ S[i, j] -> S[i + 1, j] }").tile(8)',
    'Scop("{ S[i] -> [i] : 0 <= i < 9 }", "{ S[i] -> A[i - 1] }", "{ S[i] -> A[i] }")',
    f'Scop.parse({SUMS!r}, define=["N=n"])',
    f'Scop.parse({SUMS!r}, define=["N=n"]).interchange("j", "i")',
    'Point([1, 2**70], "S")',
    'caught(lambda: Set("{ [i] : i < n }"))',
    'caught(lambda: Set("{ [i] }").lexmin())',
]


def caught(call):
    try:
        call()
    except zpoly.Error as error:
        return error


def value_of(expression):
    return eval(expression, {**vars(zpoly), "caught": caught})


def record(expression):
    value = value_of(expression)
    return {"expression": expression, "text": str(value), "pickle": base64.b64encode(pickle.dumps(value)).decode()}


if __name__ == "__main__":
    records = [record(expression) for expression in EXPRESSIONS]
    Path(__file__).with_name(f"{zpoly.__version__}.json").write_text(json.dumps(records, indent=1) + "\n")
