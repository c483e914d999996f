"""The `zpoly` command, and the manual's examples."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

import zpoly

COMMAND = Path(sys.executable).with_name("zpoly")
DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("command", [[COMMAND], [sys.executable, "-I", "-m", "zpoly"]], ids=["script", "module"])
def test_the_command_is_the_program(command):
    def run(*arguments, script=""):
        ended = subprocess.run([*command, *arguments], input=script, capture_output=True, text=True)
        return ended.returncode, ended.stdout

    assert run(script="card { [0:9] };") == (0, "{ 10 }\n")
    assert run("-e", "lexmin x") == (1, "")
    assert run("--no-such-flag") == (2, "")
    assert run("--version") == (0, f"zpoly {zpoly.__version__}\n")


@pytest.mark.parametrize("page", ["python.md", "islpy.md"])
def test_the_manual_is_true(page, monkeypatch):
    monkeypatch.chdir(DOCS.parent)
    text = (DOCS / page).read_text().replace("\n```\n", "\n\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


def test_the_table_for_islpy_names_only_methods_that_exist():
    same = (DOCS / "islpy.md").read_text().split("## The same")[1].split("##")[0]
    rows = re.findall(r"^\| (`.*?) \| (.*) \|$", same, re.MULTILINE)
    assert rows
    for classes, methods in rows:
        for owner in re.findall(r"`(\w+)`", classes):
            assert [name for name in re.findall(r"`(\w+)`", methods) if not hasattr(getattr(zpoly, owner), name)] == []


def test_the_packages_docstring_is_true():
    assert doctest.testmod(zpoly) == (0, 2)


def test_each_source_file_uses_only_those_that_the_front_page_lists_before_it():
    folder = DOCS.parent / "python" / "src"
    rows = [line for line in (folder / "lib.rs").read_text().splitlines() if line.startswith("//! |")]
    order = re.findall(r"`(\w+)`", "".join(rows))
    assert sorted([*order, "lib"]) == sorted(file.stem for file in folder.glob("*.rs"))
    for rank, name in enumerate(order):
        paths = re.findall(r"crate::(\w+|\{.*?\})", (folder / f"{name}.rs").read_text())
        assert set(re.findall(r"\w+", " ".join(paths))) <= set(order[:rank]), name
