"""The examples in the README and the manual run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

import netsieve as ns

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def examples(page):
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python":
            yield language, code
        else:
            lines = code.replace("\\\n", " ").splitlines()
            yield from ((language, line) for line in lines if line.startswith("netsieve "))


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=name_of)
def test_examples_run(page, cli, tmp_path, monkeypatch, request):
    if any("datasets.load" in code for _, code in examples(page)):
        monkeypatch.setenv("NETSIEVE_CACHE", str(request.getfixturevalue("data")))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {}
    for language, code in examples(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            done = cli(*shlex.split(code, comments=True)[1:])
            assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_api_pages_hold_every_public_name_once():
    text = "".join(page.read_text() for page in ROOT.glob("docs/api/*.md"))
    assert sorted(re.findall(r"^::: netsieve\.(\w+)$", text, re.MULTILINE)) == sorted(ns.__all__)


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("pyproject.toml", 'version = "{}"'),
        ("CITATION.cff", "version: {}"),
        ("CHANGELOG.md", "## {}"),
    ],
)
def test_the_version_is_the_same_everywhere(file, line):
    assert line.format(ns.__version__) in (ROOT / file).read_text().splitlines()
