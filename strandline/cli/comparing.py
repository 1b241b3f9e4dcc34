"""What the commands that read several runs share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import click

from strandline.cli.completion import REFERENCES, VARIABLES
from strandline.cli.output import print_table


def share(_: click.Context, option: click.Parameter, text: str) -> float:
    """The callback of an option that is written as 5% or 0.05."""
    number = click.FloatRange(0)(click.FLOAT(text.removesuffix("%"), option), option)
    if text.endswith("%"):
        return number / 100
    if number >= 1:
        raise click.BadParameter(f"{text} would be {number:.0%}. Write {text}% or a share below 1.")
    return number


def selection_options(function: Callable[..., Any]) -> Callable[..., Any]:
    for flag, name, metavar, names in (
        ("--protocol", "protocols", "HASH", None),
        ("--against", "against", "REFERENCE", REFERENCES),
        ("--variable", "variables", "ID", VARIABLES),
    ):
        text = f"Only runs with this {'reference' if name == 'against' else flag[2:]}. Repeatable."
        function = click.option(
            flag, name, metavar=metavar, multiple=True, help=text, shell_complete=names
        )(function)
    return function


def print_brief(rows: Sequence[Mapping[str, Any]], hidden: Sequence[str] = ()) -> None:
    """A table for the screen: empty columns go, and long notes move below it."""
    if not rows:
        return
    cases = {
        (row.get("variable"), row.get("reference"), row.get("protocol"))
        for row in rows
        if row.get("reference")
    }
    if len(cases) == len({case[:2] for case in cases}):
        hidden = [*hidden, "protocol"]
    names = [
        name
        for name in rows[0]
        if name not in hidden and any(row[name] not in (None, "", {}) for row in rows)
    ]
    notes = dict.fromkeys(row["note"] for row in rows if row.get("note"))
    marks = {text: f"[{number}]" for number, text in enumerate(notes, 1)}
    print_table(
        [
            {name: marks.get(row[name]) if name == "note" else row[name] for name in names}
            for row in rows
        ],
        "table",
    )
    for text, mark in marks.items():
        click.echo(f"{mark} {text}")


def print_rows(
    rows: Sequence[Mapping[str, Any]], format: str | None, output: Any, hidden: Sequence[str] = ()
) -> bool:
    """Print in full for a program, or briefly for a reader. Says whether it was for a reader."""
    if format not in (None, "table") or output is not None:
        print_table(rows, format, output)
        return False
    print_brief(rows, hidden)
    return True
