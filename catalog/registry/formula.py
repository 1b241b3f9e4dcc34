"""Parse formulas, such as `Qs + Qsb` or `month in (6, 7) and model.lai > 1`.

Python's `ast` finds the structure, and `SyntaxReader` turns it into a tree of `Node`s. It
refuses all but arithmetic and conditions. Nothing in a formula is ever run as code.
"""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import pairwise
from typing import NamedTuple

from strandline.common.errors import StrandlineError

MAX_TOKENS = 400
MAX_DEPTH = 200

# The least and most arguments of each function.
FUNCTIONS = {
    "sqrt": (1, 1), "abs": (1, 1), "exp": (1, 1), "log": (1, 1), "sin": (1, 1), "cos": (1, 1),
    "min": (2, 2), "max": (2, 2), "where": (2, 3), "total": (1, MAX_TOKENS),
    "sum": (2, 2), "mean": (2, 2), "weighted": (3, MAX_TOKENS),
}  # fmt: skip
REDUCTIONS = ("sum", "mean", "weighted")  # their second argument names a dimension
CONDITIONS = ("<=", ">=", "==", "!=", "<", ">", "and", "or")  # each gives 1 or 0
_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.Lt: "<",
    ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=", ast.And: "and",
    ast.Or: "or",
}  # fmt: skip

_WORDS = ("and", "or", "not", "in")
_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>(?:{_NAME}|`[^`]+`)(?:\.(?:{_NAME}|`[^`]+`))*)"
    r"|(?P<symbol>\*\*|[<>=!]=|[-+*/^<>=,()\[\]])|\S"
)


class Node(NamedTuple):
    """A formula, or a part of one. `kind` is "number", "name", "negate", an operator or a function.

    A dotted name such as `model.gpp` is one name. `not` and `in` are written out as comparisons.
    """

    kind: str
    arguments: tuple[Node, ...] = ()
    name: str = ""  # of a variable, or of the dimension that a reduction removes
    numbers: tuple[float, ...] = ()  # a number's value, or the weights of `weighted`
    picks: tuple[tuple[str, int], ...] = ()  # the one index taken along each of these dimensions

    def walk(self) -> Iterator[Node]:
        yield self
        for argument in self.arguments:
            yield from argument.walk()

    def names(self) -> list[str]:
        """The variables that it reads, in order of appearance."""
        return list(dict.fromkeys(node.name for node in self.walk() if node.kind == "name"))

    def text(self) -> str:
        """A formula that parses to this node."""
        parts = [*map(Node.text, self.arguments)]
        if self.kind == "number":
            return repr(self.numbers[0])
        if self.kind == "name":
            picks = ", ".join(f"{quoted(dim)}={index}" for dim, index in self.picks)
            return quoted(self.name) + (f"[{picks}]" if picks else "")
        if self.kind in REDUCTIONS:
            parts += [quoted(self.name), *map(repr, self.numbers)]
        if self.kind in FUNCTIONS:
            return f"{self.kind}({', '.join(parts)})"
        for place, argument in enumerate(self.arguments):
            chained = place == 0 and {self.kind, argument.kind} <= {"+", "-"}
            if argument.arguments and argument.kind not in FUNCTIONS and not chained:
                parts[place] = f"({parts[place]})"
        return f"-{parts[0]}" if self.kind == "negate" else f" {self.kind} ".join(parts)


ZERO = Node("number", numbers=(0.0,))


def quoted(name: str) -> str:
    """A variable's name as a formula must spell it."""
    return name if re.fullmatch(_NAME, name) and name not in _WORDS else f"`{name}`"


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    try:
        node = SyntaxReader().read(_syntax(text))
    except StrandlineError as error:
        raise StrandlineError(f"Cannot read the formula {text[:200]!r}: {error}") from error
    if not node.names():
        raise StrandlineError(f"The formula {text!r} names no variable.")
    return node


def _syntax(text: str) -> ast.expr:
    """Python's tree of a formula, in which `x[soil=0]` is xarray's `x.isel(soil=0)`."""
    # Names are hidden from Python, to which `yield` and `gpp-total` are not names.
    names: dict[str, str] = {}
    words = []
    for count, token in enumerate(_TOKEN.finditer(text)):
        word = token[0]
        if count == MAX_TOKENS:
            raise StrandlineError(f"it is over the limit of {MAX_TOKENS} names and symbols.")
        if not token.lastgroup:
            raise StrandlineError(f"{word!r} has no meaning there.")
        if token["name"] and word not in _WORDS:
            word = f"_{count}"
            names[word] = token[0].replace("`", "")
        words.append("**" if word == "^" else re.sub(r"^0+(?=[0-9])", "", word))
    python = re.sub(r"\[( _[0-9]+ = [^][]*)\]", r".isel(\1)", " ".join(words))
    try:
        tree = ast.parse(python, mode="eval").body
    except (SyntaxError, MemoryError) as error:
        raise StrandlineError("an operator, a term or a bracket is out of place.") from error
    for part in ast.walk(tree):
        if isinstance(part, ast.Name):
            part.id = names[part.id]
        elif isinstance(part, ast.keyword) and part.arg:
            part.arg = names[part.arg]
    return tree


class SyntaxReader:
    """Turns Python's tree into `Node`s. A subclass can give more forms a meaning, in `node`."""

    depth = 0

    def read(self, tree: ast.expr) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise StrandlineError(f"it is nested deeper than the limit of {MAX_DEPTH}.")
        node = self.node(tree)
        self.depth -= 1
        return node

    def node(self, tree: ast.expr) -> Node:
        match tree:
            case ast.Constant(int() | float() as number) if abs(number) < 1e308:
                return Node("number", numbers=(float(number),))
            case ast.Name(name):
                return Node("name", name=name)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.read(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return Node("negate", (self.read(operand),))
            case ast.UnaryOp(ast.Not(), operand):
                return Node("==", (self.read(operand), ZERO))
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return Node(_OPERATORS[type(operator)], (self.read(left), self.read(right)))
            case ast.BoolOp(word, terms):
                return _chain(_OPERATORS[type(word)], [*map(self.read, terms)])
            case ast.Compare(left, [ast.In() | ast.NotIn() as test], [right]):
                return self._membership(self.read(left), right, isinstance(test, ast.In))
            case ast.Compare(left, tests, rest) if {*map(type, tests)} <= _OPERATORS.keys():
                pairs = zip(tests, pairwise(map(self.read, [left, *rest])), strict=True)
                return _chain("and", [Node(_OPERATORS[type(test)], pair) for test, pair in pairs])
            case ast.Call(ast.Attribute(owner, "isel"), [], keywords):
                return _picked(self.read(owner), keywords)
            case ast.Call(ast.Name(function), arguments, []):
                return call(function, *map(self.read, arguments))
        raise StrandlineError(f"{ast.unparse(tree)[:80]!r} is not plain arithmetic.")

    def _membership(self, value: Node, choices: ast.expr, is_in: bool) -> Node:
        listed = choices.elts if isinstance(choices, ast.Tuple | ast.List) else [choices]
        if not listed or value.kind != "name":
            raise StrandlineError("`in` stands between a name and a list: month in (6, 7, 8).")
        tests = [Node("==" if is_in else "!=", (value, self.read(item))) for item in listed]
        return _chain("or" if is_in else "and", tests)


def _chain(operator: str, terms: list[Node]) -> Node:
    return reduce(lambda *pair: Node(operator, pair), terms)


def _picked(variable: Node, keywords: list[ast.keyword]) -> Node:
    picks = dict(variable.picks)
    for keyword in keywords:
        match keyword:
            case ast.keyword(str(dim), ast.Constant(int(index))) if dim not in picks:
                picks[dim] = index
    if variable.kind != "name" or len(picks) < len(variable.picks) + len(keywords):
        raise StrandlineError("a variable takes one index for each dimension, counted from 0.")
    return variable._replace(picks=tuple(picks.items()))


def call(function: str, *arguments: Node) -> Node:
    """The node of a function, once its arguments are seen to fit."""
    if function not in FUNCTIONS:
        raise StrandlineError(f"{function!r} is no function. There are {', '.join(FUNCTIONS)}.")
    least, most = FUNCTIONS[function]
    if not least <= len(arguments) <= most:
        wanted = "more" if len(arguments) < least else "fewer"
        raise StrandlineError(f"{function} takes {wanted} arguments.")
    if function not in REDUCTIONS:
        return Node(function, arguments)
    values, dim, *weights = arguments
    numbers = tuple(item.numbers[0] for item in weights if item.kind == "number")
    if dim.kind != "name" or dim.picks:
        raise StrandlineError(f"the second argument of {function} must be a dimension.")
    if len(numbers) < len(weights) or (weights and not 0 < sum(numbers) < math.inf):
        raise StrandlineError("the weights must be positive numbers.")
    return Node(function, (values,), dim.name, numbers)
