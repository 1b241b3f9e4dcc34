"""The unit of a formula, from the units of the variables in it."""

from collections.abc import Callable, Mapping

from strandline.catalog.registry.formula import CONDITIONS, Node
from strandline.catalog.registry.units import UnitError

Same = Callable[[str, str], bool]
_ADDITIVE = ("+", "-", "min", "max", "total", "where")


def unit_of(node: Node, units: Mapping[str, str], same: Same) -> str:
    """The unit, or "" where the file does not settle it. Raises if unlike terms are added.

    A number settles nothing: `pr * 86400` changes the unit, and `agb * 0.47` what is weighed.
    """
    if node.kind == "name":
        return units.get(node.name, "")
    if root := _root_of_squares(node):
        return unit_of(root, units, same)
    parts = [unit_of(argument, units, same) for argument in node.arguments]
    if node.kind in _ADDITIVE:
        terms = list(zip(node.arguments, parts, strict=True))[node.kind == "where" :]
        stated = [(term, unit) for term, unit in terms if unit]
        for term, unit in stated[1:]:
            if unit != stated[0][1] and not same(unit, stated[0][1]):
                raise UnitError(
                    f"{stated[0][0].text()} is in {stated[0][1]!r} but {term.text()} in {unit!r}"
                )
        # A bound such as max(x, 0) keeps the unit. A shift such as x - 273.15 does not.
        bounds = node.kind in ("min", "max", "where")
        settled = all(unit or (bounds and not term.names()) for term, unit in terms)
        return stated[0][1] if stated and settled else ""
    if node.kind in CONDITIONS:
        return "1"
    if node.kind in ("*", "/"):
        left, right = parts
        if not left or not right:
            return ""
        if node.kind == "/" and (left == right or same(left, right)):
            return "1"
        if same(right, "1"):
            return left
        return right if node.kind == "*" and same(left, "1") else ""
    return parts[0] if node.kind in ("negate", "abs", "sum", "mean", "weighted") else ""


def _root_of_squares(node: Node) -> Node | None:
    """For the speed sqrt(u^2 + v^2), the sum u + v, which has the same unit."""
    if node.kind != "sqrt" or node.arguments[0].kind != "+":
        return None
    terms = node.arguments[0].arguments
    if all(term.kind == "^" and term.arguments[1].numbers == (2,) for term in terms):
        return Node("+", tuple(term.arguments[0] for term in terms))
    return None
