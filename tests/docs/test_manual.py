"""The manual's commands and queries run as typed, and its links and reference pages hold."""

import ast
import inspect
import re
import runpy
import shlex
import shutil

import click
import pytest
from click.testing import CliRunner

from strandline import Workspace
from strandline.catalog.registry import Registry
from strandline.cli import main
from strandline.config.suites import load_suite
from support.manual import PAGES, ROOT, blocks, named_file

REFERENCE = runpy.run_path(str(ROOT / "tools" / "make_reference.py"))
ALL_PAGES = [*PAGES, *sorted(ROOT.glob("*.md"))]
RUN, LOADED = "sh sql python", "yaml jsonc fortran"


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


def run_python(text):
    if "dask_jobqueue" in text:  # it needs a cluster
        for call in ast.walk(ast.parse(text)):
            if isinstance(call, ast.Call) and ast.unparse(call.func).startswith("Workspace()."):
                accepted = inspect.signature(getattr(Workspace, call.func.attr)).parameters
                assert {keyword.arg for keyword in call.keywords} <= accepted.keys()
    else:
        exec(text, {"workspace": Workspace()})


@each([page for page in PAGES if blocks(page, RUN)])
def test_a_page_runs_as_typed(page, demo, tmp_path, monkeypatch):
    """A tutorial starts with no workspace, and any other page in a copy of the demo's."""
    shutil.copytree(demo.path, tmp_path / "strandline-demo")
    is_tutorial = page.stem.startswith("tutorial")
    if not is_tutorial and blocks(page, "python"):
        inputs = shutil.ignore_patterns("data", "*.html")
        shutil.copytree(demo.path, tmp_path / "strandline-workspace", ignore=inputs)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STRANDLINE_WORKSPACE", "" if is_tutorial else "strandline-demo")
    for language, text in blocks(page, RUN):
        if named_file(text):  # test_extending.py installs and tries those
            continue
        if language == "sql":
            assert len(Workspace().sql(text).columns), text
        elif language == "python":
            run_python(text)
        else:
            for line in text.replace("\\\n", " ").splitlines():
                program, *words = shlex.split(line, comments=True)
                result = CliRunner().invoke(main, words, catch_exceptions=False)
                expected = ("strandline", int(line.endswith("# exits 1")))
                assert (program, result.exit_code) == expected, f"{line}\n{result.output[-900:]}"


def parse(line):
    """Raise what the command line would for a wrong command, option or choice. Nothing is run."""
    command, context = main, None
    words = shlex.split(line.partition(" < ")[0], comments=True)[1:]
    while isinstance(command, click.Group):
        context = click.Context(command, context)
        _, (name, *words), _ = command.make_parser(context).parse_args(words)
        command = command.get_command(context, name)
        assert command, line
    command.make_context(name, words, context)


@each(ALL_PAGES)
def test_commands_on_the_users_own_files_parse(page):
    for _, text in blocks(page, "text yaml"):
        for line in re.findall(r"^(?:\$ | *- run: )?(strandline .*)", text, re.M):
            parse(line)


@each(ALL_PAGES)
def test_options_in_the_prose_exist(page):
    known = {
        flag
        for context in REFERENCE["contexts"](main)
        for option in context.command.get_params(context)
        for flag in (*option.opts, *option.secondary_opts)
    }
    assert set(re.findall(r"`(?:strandline )?[a-z ]*(--[a-z-]+)", page.read_text("utf-8"))) <= known


@each([page for page in PAGES if blocks(page, LOADED)])
def test_suites_and_registry_files_load(page, tmp_path):
    for language, text in blocks(page, LOADED):
        path = tmp_path / (named_file(text) or f"suite.{language}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        for source in re.findall(r"\w+\.(?:geojson|nc)\b", text):
            (tmp_path / source).touch()
        if path.parent.name == "registry":
            assert len(Registry(path.parents[1]).profiles()) > len(Registry().profiles())
        elif "runs-on:" not in text:  # a CI job, whose commands are parsed above
            assert load_suite(path).name == path.stem


@each(ALL_PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles], path


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    pages = [page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").rglob("*.md")]
    assert [page for page in pages if f"({page})" not in readme] == []


def test_the_reference_pages_are_current():
    for name, text in REFERENCE["pages"]().items():
        stored = (ROOT / "docs" / "reference" / name).read_text("utf-8")
        assert stored == text, "Run python tools/make_reference.py"


def test_every_command_has_an_example_that_parses():
    for context in REFERENCE["contexts"](main):
        examples = re.findall(r"^ *(strandline .*)", context.command.help, re.M)
        assert examples, context.command_path
        for line in examples:
            parse(line)
