"""Schedules, SCoPs and the calculator."""

import json
from fractions import Fraction

import pytest

import zpoly
from zpoly import Calculator, InputError, Map, Scop, Set

SUMS = """void sums(int n, double A[n][n]) {
  for (int j = 0; j < N; j++)
    for (int i = 1; i < n; i++)
      S: A[i][j] += A[i - 1][j]; /* \N{LATIN SMALL LETTER E WITH ACUTE} */
}
"""


def test_a_scop_checks_its_transformations():
    scop = Scop.parse(SUMS, define=["N=n"])
    flow, _, _ = scop.dependences()
    assert flow.deltas().project_out("n") == Set("{ S[0, 1] }")
    assert scop.parallel_loops() == ["S.j"]
    assert Set("[n] -> { : 0 < n < 100 }") <= scop.assumptions()
    swapped = scop.interchange("j", "i")
    assert swapped.loops() == ["S.i", "S.j"]
    assert scop.is_legal(swapped.schedule())
    assert "S[" in scop.objection("{ S[j, i] -> [j, -i] }")
    with pytest.raises(zpoly.InputError):
        scop.reverse("i")
    assert not flow.is_respected_by(scop.schedule().reverse(1))
    assert [len(it.loops()) for it in (scop.tile(8), scop.tile([8]), scop.tile(8, at="i"))] == [4, 3, 3]
    assert isinstance(json.loads(scop.report("json")), dict)


def test_a_rewritten_file_keeps_its_encoding_and_its_line_ends(tmp_path):
    source = tmp_path / "sums.c"
    source.write_bytes(("// \xe9\n" + SUMS).replace("\n", "\r\n").encode("latin-1"))
    faster = Scop.read(source, define=["N=n"]).optimize()
    with pytest.raises(InputError, match="write_c"):
        faster.to_c()
    faster.write_c(source)
    assert source.read_bytes().startswith(b"// \xe9\r\n")
    assert b"#pragma omp parallel" in source.read_bytes()
    assert "#pragma" not in Scop.parse(SUMS, define=["N=n"]).optimize(threads=False).to_c(openmp=False)


def test_bad_files_name_their_cause(tmp_path):
    with pytest.raises(OSError, match="no such file"):
        Scop.read(tmp_path / "absent.c")
    with pytest.raises(zpoly.InputError) as caught:
        Scop.parse("void f(int *A) {\n  for (int i = 0; i < 9; i++) A[i] = ;\n}")
    assert caught.value.position is not None


def test_a_schedule_gives_loops():
    instances, dependences = Set("[n] -> { S[i] : 0 <= i < n }"), Map("{ S[i] -> S[i - 1] }")
    schedule = instances.compute_schedule(dependences)
    assert dependences.is_respected_by(schedule)
    assert schedule.get_domain() == instances
    code = Map("[n] -> { S[i] -> [i] : 0 <= i < n }").codegen(
        context="[n] -> { : n = 2 }", options="{ [t] -> unroll[0] }"
    )
    assert code.split() == ["{", "S(0);", "S(1);", "}"]
    with pytest.raises(zpoly.NoScheduleError):
        Set("{ S[0:1] }").compute_schedule("{ S[i] -> S[1 - i] }")


def test_values_cross_into_the_calculator_and_back():
    calculator = Calculator()
    values = (2**100, Fraction(1, 3), True, 'a "text"', (1, (2,), ()), Set("{ [0:9] }"), Map("{ [i] -> [2i] }"))
    calculator["x"] = values
    assert calculator.evaluate("y := x; y") == calculator["y"] == values
    assert calculator.run("x[6](x[5]) <= { [0:18] }; 1 / 2", format="latex") == "\\mathrm{True}\n\\frac{1}{2}\n"
    assert list(calculator) == list(dict(calculator)) == ["x", "y"]
    assert calculator.evaluate("z := 1") is None
    assert zpoly.call("integers", calculator.evaluate("{ rat: [x] : 1 <= 2x <= 4 }")) == Set("{ [1:2] }")


def test_the_calculator_warns_and_keeps_what_came_before_an_error():
    calculator = Calculator(files=False)
    with pytest.warns(zpoly.ScriptWarning, match="letter case") as caught:
        calculator.run("{ A[0] } * { a[0] }")
    assert caught[0].filename == __file__
    with pytest.raises(zpoly.FileError):
        calculator.run('a := 1; read "x"; a := 2')
    assert calculator["a"] == 1


def test_what_the_calculator_cannot_hold_is_refused():
    endless = []
    endless.append(endless)
    for value, error in [(endless, zpoly.InputError), (range(10**12), zpoly.TooLargeError), (0.5, TypeError)]:
        with pytest.raises(error):
            zpoly.call("length", value)
    with pytest.raises(zpoly.InputError, match="did you mean `lexmin`"):
        zpoly.call("lexmn", Set("{ }"))
