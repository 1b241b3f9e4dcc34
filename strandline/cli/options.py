"""Options that several commands share."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from strandline.cli.completion import METRICS, MODELS, VARIABLES
from strandline.config.options import Options, default_of, flag_of
from strandline.config.typed import choices_of
from strandline.workspace import Workspace

OUTPUT_OPTIONS = ("output", "markdown", "junit")  # none may name an input


def _remember_workspace(ctx: click.Context, _: click.Parameter, value: str | None) -> None:
    if value is not None:
        ctx.meta["workspace"] = value


workspace_option = click.option(
    "--workspace",
    type=click.Path(file_okay=False),
    metavar="DIR",
    expose_value=False,
    callback=_remember_workspace,
    help="The workspace.  [default: $STRANDLINE_WORKSPACE, else ./strandline-workspace]",
)


def with_workspace(function: Callable[..., Any]) -> Callable[..., Any]:
    """Accept --workspace, and pass first a `Workspace` that gives tables as lists of dicts."""

    @wraps(function)
    def call(**arguments: Any) -> Any:
        path = click.get_current_context().meta.get("workspace")
        workspace = Workspace(path, table=list)
        for output in filter(None, map(arguments.get, OUTPUT_OPTIONS)):
            workspace.output_path(output)
        return function(workspace, **arguments)

    return workspace_option(call)


def key_values(_: click.Context, __: click.Parameter, items: tuple[str, ...]) -> dict[str, str]:
    """The callback of a repeated KEY=VALUE option."""
    pairs: dict[str, str] = {}
    for item in items:
        key, equals, value = item.partition("=")
        if not equals or not key.strip():
            raise click.BadParameter(f"{item!r} is not of the form KEY=VALUE.")
        if pairs.setdefault(key.strip(), value.strip()) != value.strip():
            raise click.BadParameter(f"{key.strip()} is given two values.")
    return pairs


def evaluation_options(*names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Options for these fields of `Options` (none: all). One that is not given is None."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for declared in reversed(fields(Options)):
            if declared.name in names or not names:
                function = _option_for(declared.name, declared.type, declared.metadata)(function)
        return function

    return decorate


def _option_for(name: str, kind: Any, declared: Mapping[str, Any]) -> Callable[..., Any]:
    default = default_of(name)
    settings: dict[str, Any] = {"help": declared["help"], "metavar": declared.get("metavar")}
    if name == "metrics":
        settings["shell_complete"] = METRICS
    if isinstance(default, dict):
        settings |= {"multiple": True, "callback": lambda *given: key_values(*given) or None}
    elif isinstance(default, tuple):
        settings |= {"multiple": True, "callback": lambda _, __, items: items or None}
    elif isinstance(default, bool):
        settings |= {"is_flag": True, "default": None}
    else:
        choices = choices_of(kind)
        settings["type"] = click.Choice(choices, case_sensitive=False) if choices else type(default)
        if "read" in declared:
            settings["type"] = str
        settings["help"] += f"  [default: {default}]" if default != "" else ""
    return click.option(flag_of(name), name, **settings)


def machine_options(function: Callable[..., Any]) -> Callable[..., Any]:
    workers = click.option("--workers", type=int, help="Threads.  [default: the cores, up to 8]")
    memory = click.option("--memory", metavar="SIZE", help="The memory to stay in.  [default: 2GB]")
    return workers(memory(function))


def shown_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """What a report or figure shows."""
    for option in (
        click.option("--metric", "metrics", multiple=True, metavar="ID",
                     help="A metric to show, in place of the usual ones.", shell_complete=METRICS),
        click.option("--variable", "variables", multiple=True, metavar="ID",
                     help="A variable to show.", shell_complete=VARIABLES),
        click.option("--model", "models", multiple=True, metavar="NAME|GLOB",
                     help="A model to show.", shell_complete=MODELS),
        click.option("--compare", nargs=2, metavar="A B",
                     help="Show two models, A against B.", shell_complete=MODELS),
    ):  # fmt: skip
        function = option(function)
    return function
