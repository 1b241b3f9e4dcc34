"""Translate the Python of an OpenBench `compute` or `convert` into formulas. It is never run."""

import ast
import math
import warnings
from itertools import product

from strandline.catalog.registry.formula import parse, quoted
from strandline.common.errors import StrandlineError
from strandline.config.sections import is_number

MAX_LENGTH = 3000
MAX_ALTERNATIVES = 16

_SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.USub: "-",
    ast.UAdd: "+", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==",
    ast.NotEq: "!=",
}  # fmt: skip
_FUNCTIONS = {
    "sqrt": "sqrt", "abs": "abs", "exp": "exp", "log": "log", "maximum": "max", "minimum": "min",
}  # fmt: skip
Known = dict[str, list[str]]


def translate(source: str, value: str = "") -> list[str]:
    """Formulas to try in order: `a if 'a' in ds else b` gives two. `value` names a variable."""
    if len(source) > MAX_LENGTH:
        raise StrandlineError(f"It is longer than the limit of {MAX_LENGTH} characters.")
    known: Known = {"value": [quoted(value)]} if value else {}
    try:
        with warnings.catch_warnings(action="ignore"):
            *steps, last = ast.parse(source.strip()).body
        for step in steps:
            match step:
                case ast.Assign(targets=[ast.Name(id=name)], value=assigned):
                    known[name] = _formulas(assigned, known)
                case _:
                    raise _refused(step)
        if not isinstance(last, ast.Expr):
            raise _refused(last)
        return [parse(formula).text() for formula in _formulas(last.value, known)]
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise StrandlineError("It is not an expression that can be read.") from error


def _refused(node: ast.AST) -> StrandlineError:
    return StrandlineError(f"{ast.unparse(node)[:80]!r} is not plain arithmetic.")


def _check_count(alternatives: int) -> None:
    if alternatives > MAX_ALTERNATIVES:
        raise StrandlineError(f"It has over {MAX_ALTERNATIVES} alternatives.")


def _formulas(node: ast.expr, known: Known) -> list[str]:
    def filled(template: str, *parts: ast.expr) -> list[str]:
        choices = [_formulas(part, known) for part in parts]
        _check_count(math.prod(map(len, choices)))
        formulas = [template.format(*choice) for choice in product(*choices)]
        if max(map(len, formulas)) > 2 * MAX_LENGTH:
            raise StrandlineError("It grows too long when its steps are written out.")
        return formulas

    match node:
        case ast.Constant(value=number) if is_number(number):
            return [repr(number)]
        case ast.Name(id=name) if name != "ds":
            return known.get(name, [name])
        case ast.Subscript(value=ast.Name(id="ds"), slice=ast.Constant(value=str(name))):
            if "`" not in name:
                return [quoted(name)]
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in _SYMBOLS:
            return filled(f"({{}} {_SYMBOLS[type(op)]} {{}})", left, right)
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _SYMBOLS:
            return filled(f"({_SYMBOLS[type(sign)]}{{}})", operand)
        case ast.IfExp(test, body, otherwise) if asked := _asked_for(test):
            firsts = _formulas(body, known)
            # Only if the first needs all that is asked for does its failing say the same.
            if all(asked <= _needed_by(formula) for formula in firsts):
                others = _formulas(otherwise, known)
                _check_count(len(firsts) + len(others))
                return firsts + others
        case ast.Call(
            ast.Attribute(ast.Name(id="np" | "numpy"), name) | ast.Name(id=name), arguments, []
        ) if name in _FUNCTIONS and arguments:
            return filled(f"{_FUNCTIONS[name]}({', '.join(['{}'] * len(arguments))})", *arguments)
        case ast.Call(ast.Attribute(owner, "sum" | "mean" as name), arguments, keywords):
            match [*arguments, *(item.value for item in keywords if item.arg == "dim")]:
                case [ast.Constant(value=str(dim))] if dim.isidentifier():
                    if len(arguments) + len(keywords) == 1:
                        return filled(f"{name}({{}}, {dim})", owner)
        case ast.Call(ast.Attribute(ast.Subscript() | ast.Name() as owner, "isel"), [], keywords):
            picks = ", ".join(f"{item.arg}={{}}" for item in keywords)
            return filled(f"{{}}[{picks}]", owner, *(item.value for item in keywords))
        case ast.Call(ast.Attribute(owner, "fillna"), [ast.Constant(value=0) as zero], []):
            return filled("total({}, {})", owner, zero)
        case ast.Call(ast.Attribute(owner, "where"), [condition, *other], []) if len(other) < 2:
            return filled("where({}, {}" + ", {}" * len(other) + ")", condition, owner, *other)
    raise _refused(node)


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


def _needed_by(formula: str) -> set[str]:
    return {name for node in parse(formula).walk() for name in (node.name, *dict(node.picks))}
