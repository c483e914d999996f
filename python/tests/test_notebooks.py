"""What a notebook shows, `%%zpoly`, and the example."""

from pathlib import Path
from xml.etree import ElementTree

import nbclient
import nbformat
import pytest

import zpoly

EXAMPLE = Path(__file__).parents[1] / "examples" / "tour.ipynb"


def executed(notebook, folder, **options):
    nbclient.NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}, **options).execute()
    return [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]


def printed(outputs, stream="stdout"):
    return "".join(output.text for output in outputs if output.get("name") == stream)


def test_the_example_runs_and_shows_each_kind_of_output(tmp_path):
    outputs = [output for cell in executed(nbformat.read(EXAMPLE, 4), tmp_path) for output in cell]
    assert {kind for output in outputs for kind in output.get("data", {})} >= {
        "text/latex",
        "text/html",
        "image/svg+xml",
    }
    assert printed(outputs, "stderr") == ""


def test_cells_share_their_variables_with_python(tmp_path):
    cells = [
        "%load_ext zpoly\nimport zpoly\nn, sizes, card, S = 4, [1, 2], print, zpoly.Set('{ [0:99] }')",
        "%%zpoly\nT := S * { [i] : i < n }; f(x) := x + n; length sizes; T; card T",
        "n = 10\nprint(list(T), sizes)",
        "%%zpoly\nn := f(1); kept := 1;\nlexmin t",
        "S = %zpoly { [(n)] }\nprint(n, kept, S)",
        "%%zpoly\n{ A[0] } * { a[0] }",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    _, shown, seen, failed, after, warned = executed(notebook, tmp_path, allow_errors=True)
    assert printed(shown) == "2\n"
    assert [output.data["text/latex"] for output in shown[1:]][1:] == ["$\\displaystyle 4$"]
    assert printed(seen) == "[(0,), (1,), (2,), (3,)] [1, 2]\n"
    assert (failed[0].ename, failed[0].traceback[0].splitlines()[0]) == (
        "InputError",
        "error: <input>:2:8: unknown variable `t`",
    )
    assert printed(after) == "11 1 { [11] }\n"
    assert "letter case" in printed(warned, "stderr")


def test_names_and_strings_stay_text():
    hostile = "<script>$x$</script> & \\input"
    cells = ElementTree.fromstring(zpoly.table([(hostile, 1), ("b", 2)])._repr_html_()).iter("code")
    assert hostile in [cell.text for cell in cells]
    named = zpoly.Set("{ my_set'[row_1, alpha] : 0 <= row_1 <= alpha < 3 }")
    assert "my\\_set" in named._repr_latex_()
    assert "\\alpha" not in named._repr_latex_()
    assert any("my_set'" in text for text in ElementTree.fromstring(named.plot()._repr_svg_()).itertext())
    assert zpoly.Calculator().evaluate('why "$<b>" = "x"')._repr_latex_() is None


def test_a_plot_is_refused_at_once_and_saved_as_svg(tmp_path):
    with pytest.raises(zpoly.Error):
        zpoly.Set("[n] -> { [0:n] }").plot()
    picture = zpoly.plot(zpoly.Set("{ [0:3, 0:3] }"), zpoly.Map("{ [i, j] -> [i + 1, j] : 0 <= i, j < 3 }"))
    picture.save(tmp_path / "grid.svg")
    assert (tmp_path / "grid.svg").read_text() == picture.svg
    with pytest.raises(zpoly.InputError):
        picture.save(tmp_path / "grid.png")
