"""Write the manual's reference pages from the code: python tools/make_reference.py"""

import ast
import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from textwrap import dedent, fill

import click
import yaml

from strandline import (
    EvaluationError,
    Objective,
    Scores,
    StrandlineError,
    Transform,
    Workspace,
    score,
)
from strandline.catalog.registry.listing import profile_rows, variable_rows
from strandline.catalog.settings import SETTINGS
from strandline.cli import main as root
from strandline.metrics import Metric, all_metrics
from strandline.reports.library import all_figures
from strandline.warehouse.markdown import views_markdown

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
NOTICE = "<!-- Written by tools/make_reference.py. -->\n"
COMPLETION = """For completion in bash, put
`eval "$(_STRANDLINE_COMPLETE=bash_source strandline)"` in
`~/.bashrc`. zsh and fish have `zsh_source` and `fish_source`.

Results go to stdout, and notes to stderr. The exit is 0 when done, 1 when `check` finds a
regression, 2 for bad input, and 130 after Ctrl-C."""
PUBLIC = """The public API is what this page lists, all imported from `strandline`, and what
[a figure from a package](../extending.md#a-figure-from-a-package) uses. Other modules may change
with any release. Notes go to the logger `"strandline"`."""
SYMBOLS = """s is the model, o the reference and e = s − o. μ is a weighted mean, and σ a standard
deviation with ddof 0. α = σs/σo, β = μs/μo and γ = α/β. A metric is NULL where a divisor is 0 or a
stated condition fails. [Methods](../methods.md#from-places-to-one-number) explains the headline."""
FIGURES = """Give a name to [`strandline figure`](../figures.md#one-figure-for-a-paper), and choose
among its selectors with `--select`. The [gallery](../gallery.md) has pictures."""
OF_SETTINGS = """`ingest --set KEY=VALUE` settles what a file leaves open. You need not learn these,
because `ingest` names the one that it needs."""
SUPPORTED = """# Supported models and formats

Strandline reads any model that follows the CF conventions or uses CMIP's names. For the models
below, it also knows their own names, units, signs and time stamps. To add another, write
[a short profile](../extending.md#a-model-one-yaml-file).
[Limits](../limits.md#what-is-not-supported) lists what is not supported.

Where the table says "no", no real file was tried, so read the summary of `ingest` with extra care.
[Profiles](profiles.md) has each model's variables, any that were checked in another way, and
the reference products."""


def table(rows: Iterable[Mapping[str, object]]) -> str:
    listed = list(rows)
    names = [name.replace("_", " ").capitalize() for name in listed[0]]
    lines = [names, ["---"] * len(names), *(row.values() for row in listed)]
    cells = ([str(cell).replace("|", r"\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def contexts(
    command: click.Command, parent: click.Context | None = None
) -> Iterator[click.Context]:
    context = click.Context(command, parent, command.name, terminal_width=100)
    yield context
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from contexts(command.get_command(context, name), context)


def commands() -> str:
    sections = [f"## {c.command_path}\n\n```text\n{c.get_help()}\n```\n" for c in contexts(root)]
    return "\n".join(["# Commands\n", COMPLETION + "\n", *sections])


def metric_row(metric: Metric) -> dict[str, object]:
    low = "−∞" if metric.lowest is None else f"{metric.lowest:g}"
    high = "∞" if metric.highest is None else f"{metric.highest:g}"
    return {
        "id": f"`{metric.id}`",
        "title": metric.title,
        "formula": metric.formula,
        "range": f"{low} to {high}",
        "best": "" if metric.best is None else f"{metric.best:g}",
        "headline": metric.aggregation,
        "source": metric.source,
    }


def metrics() -> str:
    def is_asked_for(metric: Metric) -> bool:
        return bool(metric.compute or metric.by_name)

    declared = all_metrics().values()
    always = table(metric_row(metric) for metric in declared if not is_asked_for(metric))
    asked = table(metric_row(metric) for metric in declared if is_asked_for(metric))
    return (
        f"# Metrics\n\n{SYMBOLS}\n\n## Given wherever they apply\n\n{always}\n"
        f"## On request, with `--metric`\n\n{asked}"
    )


def declared(method: Callable[..., object]) -> str:
    """Its signature, with the types as they are written."""
    function = ast.parse(dedent(inspect.getsource(method))).body[0]
    assert isinstance(function, ast.FunctionDef) and function.returns
    function.args.args = [own for own in function.args.args if own.arg != "self"]
    text = f"{function.name}({ast.unparse(function.args)}) -> {ast.unparse(function.returns)}"
    # Lines break only before a parameter.
    unbroken = re.sub(r"(?<!,) | (?![*\w]+:|\*,)", "\N{NO-BREAK SPACE}", text)
    lines = fill(unbroken, 100, subsequent_indent="    ", break_on_hyphens=False)
    return "```python\n" + lines.replace("\N{NO-BREAK SPACE}", " ") + "\n```\n"


def markdown(documented: object) -> str:
    """A numpydoc docstring, with its entries as lists and its examples as code."""
    summary, *sections = re.split(r"\n\n(\w+)\n-+\n", inspect.getdoc(documented) or "")
    parts = [summary]
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        if heading == "Examples":
            parts.append(f"```pycon\n{body}\n```")
            continue
        lead = "" if heading == "Parameters" else f"{heading} "
        entries = re.sub(r"^(\S.*)\n +", rf"- {lead}`\1`: ", body, flags=re.M)
        parts.append(re.sub(r"^ +", "  ", entries, flags=re.M))
    return "\n\n".join(parts)


def python() -> str:
    lines = [
        "# Python\n",
        PUBLIC + "\n",
        f"## Workspace(path)\n\n{markdown(Workspace)}\n",
    ]
    for name, method in inspect.getmembers(Workspace, inspect.isfunction):
        if not name.startswith("_"):
            lines.append(f"### {name}\n\n{declared(method)}\n{markdown(method)}\n")
    lines.append(f"## score\n\n{declared(score)}\n{markdown(score)}\n")
    lines.append(f"## Scores\n\n{markdown(Scores)}\n")
    for shown in (Scores.maps, Scores.pairs):
        lines.append(f"### Scores.{shown.__name__}\n\n{declared(shown)}\n{markdown(shown)}\n")
    signature = declared(Objective.__init__).replace("__init__", "Objective")
    lines.append(f"## Objective\n\n{signature.replace(' -> None', '')}\n{markdown(Objective)}\n")
    for public in (Metric, Transform, StrandlineError, EvaluationError):
        lines.append(f"## {public.__name__}\n\n{inspect.getdoc(public)}\n")
    return "\n".join(lines)


def supported() -> str:
    formats = yaml.safe_load(Path(__file__).with_name("supported_formats.yaml").read_text("utf-8"))
    rows = [
        (name, "Format", "yes" if group == "tried" else "no", checked)
        for group, own in formats.items()
        for name, checked in own.items()
    ]
    for row in sorted(profile_rows(), key=lambda row: row["profile"].lower()):
        if row["role"] == "model":
            usual = row["checked against"].partition("; for ")[0]
            rows.append((f"`{row['profile']}`", row["title"], row["tried"], usual))
    columns = ("name", "what it is", "real files tried", "checked against")
    return f"{SUPPORTED}\n\n{table(dict(zip(columns, row, strict=True)) for row in rows)}"


def figures() -> str:
    rows = [
        {
            "name": f"`{figure.name}`",
            "shows": " ".join([re.sub(r"(?<=[^?])$", ".", figure.title), figure.caption]).strip(),
            "selectors": ", ".join(figure.selectors),
        }
        for figure in all_figures(FOLDER).values()  # a folder with no figures of its own
    ]
    return f"# Figures\n\n{FIGURES}\n\n{table(rows)}"


def settings() -> str:
    rows = ({"key": f"`{key}`", "says": text} for key, text in SETTINGS.items())
    return f"# Settings\n\n{OF_SETTINGS}\n\n{table(rows)}"


def pages() -> dict[str, str]:
    written = {
        "commands": commands(),
        "figures": figures(),
        "metrics": metrics(),
        "python": python(),
        "settings": settings(),
        "supported": supported(),
        "views": views_markdown(),
        "variables": f"# Variables\n\n{table(variable_rows())}",
        "profiles": f"# Profiles of models and references\n\n{table(profile_rows())}",
    }
    return {f"{name}.md": NOTICE + text for name, text in written.items()}


if __name__ == "__main__":
    for file_name, page in pages().items():
        (FOLDER / file_name).write_text(page, encoding="utf-8")
