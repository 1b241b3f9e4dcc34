"""Translate the Python of an OpenBench `compute` or `convert` into formulas. It is never run."""

import ast
import warnings
from collections.abc import Iterator
from itertools import islice

from strandline.catalog.registry.formula import MAX_TOKENS, ZERO, Node, SyntaxReader, call, parse
from strandline.common.errors import StrandlineError

MAX_LENGTH = 3000
MAX_ALTERNATIVES = 16

_NUMPY = {
    "sqrt": "sqrt", "abs": "abs", "exp": "exp", "log": "log", "maximum": "max", "minimum": "min",
}  # fmt: skip
Branches = dict[ast.IfExp, bool]  # whether each `a if test else b` takes its `a`


def translate(source: str, value: str = "") -> list[str]:
    """Formulas to try in order: `a if 'a' in ds else b` gives two. `value` names a variable."""
    if len(source) > MAX_LENGTH:
        raise StrandlineError(f"It is longer than the limit of {MAX_LENGTH} characters.")
    try:
        with warnings.catch_warnings(action="ignore"):
            steps = ast.parse(source.strip()).body
        found = [*islice(_alternatives(steps, value, {}), MAX_ALTERNATIVES + 1)]
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise StrandlineError("It is not an expression that can be read.") from error
    if len(found) > MAX_ALTERNATIVES:
        raise StrandlineError(f"It has over {MAX_ALTERNATIVES} alternatives.")
    return [*dict.fromkeys(parse(node.text()).text() for node in found)]


def _alternatives(steps: list[ast.stmt], value: str, fixed: Branches) -> Iterator[Node]:
    reader = _XarrayReader(value, dict(fixed))
    yield reader.result(steps)
    while len(reader.branches) > len(fixed):
        last, _ = reader.branches.popitem()
        yield from _alternatives(steps, value, reader.branches | {last: False})


class _XarrayReader(SyntaxReader):
    """Reads assignments, and xarray's spelling of what a formula can say."""

    def __init__(self, value: str, branches: Branches) -> None:
        self.known = {"value": Node("name", name=value)} if value else {}
        self.branches = branches

    def result(self, steps: list[ast.stmt]) -> Node:
        for step in steps:
            match step:
                case ast.Assign([ast.Name(name)], assigned):
                    self.known[name] = self.read(assigned)
                    if next(islice(self.known[name].walk(), MAX_TOKENS, None), None):
                        raise StrandlineError("It grows too long when its steps are written out.")
                case ast.Expr(last) if step is steps[-1]:
                    return self.read(last)
                case _:
                    break
        raise StrandlineError("It is not assignments followed by one expression.")

    def node(self, tree: ast.expr) -> Node:
        match tree:
            case ast.Name(name) if name in self.known:
                return self.known[name]
            case ast.Subscript(ast.Name("ds"), ast.Constant(str(name))) if "`" not in name:
                return Node("name", name=name)
            case ast.IfExp(test, body, otherwise) if asked := _asked_for(test):
                if not self.branches.setdefault(tree, True):
                    return self.read(otherwise)
                # Only if the first needs all that is asked for does its failing say the same.
                first = self.read(body)
                if asked <= {n for part in first.walk() for n in (part.name, *dict(part.picks))}:
                    return first
            case ast.Call(
                ast.Attribute(ast.Name("np" | "numpy"), name) | ast.Name(name), arguments, []
            ) if name in _NUMPY:
                return call(_NUMPY[name], *map(self.read, arguments))
            case ast.Call(ast.Attribute(owner, "sum" | "mean" as name), arguments, keywords):
                match arguments, keywords:
                    case ([dim], []) | ([], [ast.keyword("dim", dim)]):
                        if isinstance(dim, ast.Constant) and isinstance(dim.value, str):
                            return call(name, self.read(owner), Node("name", name=dim.value))
            case ast.Call(ast.Attribute(owner, "fillna"), [ast.Constant(0)], []):
                return call("total", self.read(owner), ZERO)
            case ast.Call(ast.Attribute(owner, "where"), [condition, *other], []):
                return call("where", *map(self.read, [condition, owner, *other]))
            case ast.Name("ds") | ast.BoolOp() | ast.Call(ast.Name()):  # not what a formula means
                raise StrandlineError(f"{ast.unparse(tree)[:80]!r} is not plain arithmetic.")
        return super().node(tree)


def _asked_for(test: ast.expr) -> set[str]:
    """The variables and dimensions that a test looks for; none if it tests anything else."""
    match test:
        case ast.BoolOp(ast.And(), tests):
            each = [*map(_asked_for, tests)]
            return set().union(*each) if all(each) else set()
        case ast.Compare(ast.Constant(value=str(name)), [ast.In()], [place]):
            if ast.unparse(place) == "ds" or ast.unparse(place).endswith((".dims", "_vars")):
                return {name}
    return set()
