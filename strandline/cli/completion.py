"""Complete names in the shell."""

import os
from collections.abc import Callable, Iterable
from typing import Any

import click
from click.shell_completion import BashComplete, CompletionItem, split_arg_string

from strandline.common.errors import StrandlineError
from strandline.common.names import label_of
from strandline.metrics import all_metrics
from strandline.workspace import Workspace

Completer = Callable[[click.Context, click.Parameter, str], list[str]]


class BashWithWholeWords(BashComplete):
    """Bash splits `alder@2` and `gpp=GPP` into three words each, so the line is split anew."""

    source_template = """\
%(complete_func)s() {
    local kind value
    while IFS=, read -r kind value; do
        [[ $kind == plain ]] && COMPREPLY+=("$value")
    done < <(LINE=${COMP_LINE:0:COMP_POINT} REPLACED=$2 %(complete_var)s=bash_complete "$1")
    return 0
}
complete -o nosort -o default -F %(complete_func)s %(prog_name)s
"""

    def get_completion_args(self) -> tuple[list[str], str]:
        # The mark keeps a last word that is still empty.
        _, *words, typed = split_arg_string(os.environ["LINE"] + "_")
        return words, typed[:-1]

    def format_completion(self, item: CompletionItem[Any]) -> str:
        kept = self.get_completion_args()[1].removesuffix(os.environ["REPLACED"])
        return f"{item.type},{item.value.removeprefix(kept)}"


def _completer(names: Callable[[Workspace], Iterable[str]]) -> Completer:
    def complete(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
        try:
            known = dict.fromkeys(names(Workspace(context.meta.get("workspace"), table=list)))
        except StrandlineError:
            return []
        return [name for name in known if name.startswith(typed)]

    return complete


def _labels(role: str | None) -> Completer:
    return _completer(
        lambda workspace: [
            label_of(row["name"], row["version"]) for row in workspace.datasets(role)
        ]
    )


DATASETS, MODELS, REFERENCES = _labels(None), _labels("model"), _labels("reference")
VARIABLES = _completer(
    lambda workspace: [
        name for row in workspace.datasets() for name in row["variables"].split(", ")
    ]
)
METRICS = _completer(lambda _: all_metrics())
FIGURES = _completer(lambda workspace: [row["name"] for row in workspace.figures()])
