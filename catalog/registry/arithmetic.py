"""Compute a parsed formula. Arrays are matched by the names of their dimensions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.io.raw import RawVariable
from strandline.catalog.registry.formula import CONDITIONS, REDUCTIONS, Node
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError

Dims = tuple[str, ...]
Read = Callable[[str, Mapping[str, int]], NDArray[Any]]


def _total(values: Floats, axis: int) -> Floats:
    """A sum in which a missing term counts as 0, unless all are missing."""
    return np.where(np.isnan(values).all(axis), np.nan, np.nansum(values, axis))


def _where(condition: Floats, values: Floats, otherwise: Floats | float = np.nan) -> Floats:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, values, otherwise))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power,
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
    "==": np.equal, "!=": np.not_equal, "negate": np.negative,
    "and": np.logical_and, "or": np.logical_or,
    "sqrt": np.sqrt, "abs": np.abs, "exp": np.exp, "log": np.log, "sin": np.sin, "cos": np.cos,
    "min": np.minimum, "max": np.maximum, "where": _where,
    "total": lambda *terms: _total(np.stack(np.broadcast_arrays(*terms)), 0),
}  # fmt: skip


def _joined(many: list[Dims]) -> Dims:
    """Every dimension, in the order of the operand that has most."""
    return tuple(dict.fromkeys(dim for dims in sorted(many, key=len, reverse=True) for dim in dims))


def dims_of(node: Node, variables: Mapping[str, RawVariable]) -> Dims:
    """The dimensions of a formula's result. Raises where it does not fit these variables."""
    return tuple(_sizes(node, variables))


def _sizes(node: Node, variables: Mapping[str, RawVariable]) -> dict[str, int]:
    if node.kind == "name":
        variable = variables[node.name]
        sizes = dict(zip(variable.dims, variable.shape, strict=True))
        for dim, index in node.picks:
            _remove(sizes, dim, index + 1, node.name)
        return sizes
    operands = [_sizes(argument, variables) for argument in node.arguments]
    merged = {dim: size for operand in operands for dim, size in operand.items()}
    if operands and len(merged) > max(map(len, operands)):
        raise StrandlineError(f"The terms of {node.text()} lie along different dimensions.")
    sizes = {dim: merged[dim] for dim in _joined([tuple(operand) for operand in operands])}
    if node.kind in REDUCTIONS:
        _remove(sizes, node.name, len(node.numbers), node.arguments[0].text())
    return sizes


def _remove(sizes: dict[str, int], dim: str, least: int, owner: str) -> None:
    if dim not in sizes:
        raise StrandlineError(f"{owner} has no dimension {dim!r}, only ({', '.join(sizes)}).")
    if (size := sizes.pop(dim)) < least:
        raise StrandlineError(f"{owner} has only {size} along {dim}. Indexes count from 0.")


def compute(node: Node, inputs: Mapping[str, Dims], read: Read) -> Floats:
    """The values along `dims_of(node)`, with NaN wherever the arithmetic is undefined."""
    with np.errstate(all="ignore"):
        return _evaluate(node, inputs, read)[0]


def _evaluate(node: Node, inputs: Mapping[str, Dims], read: Read) -> tuple[Floats, Dims]:
    if node.kind == "number":
        return np.array(node.numbers[0]), ()
    if node.kind == "name":
        picks, own = dict(node.picks), inputs[node.name]
        values = np.asarray(read(node.name, picks), np.float64)
        kept = tuple(dim for dim in own if dim not in picks)
        return values.squeeze(tuple(own.index(dim) for dim in picks)), kept
    operands = [_evaluate(argument, inputs, read) for argument in node.arguments]
    dims = _joined([own for _, own in operands])
    arrays = [spread(values, own, dims) for values, own in operands]
    if node.kind in REDUCTIONS:
        result = _reduce(node, np.moveaxis(arrays[0], dims.index(node.name), -1))
        dims = tuple(dim for dim in dims if dim != node.name)
    else:
        result = _OPERATIONS[node.kind](*arrays)
    if node.kind in (*CONDITIONS, "^"):  # these alone would turn a gap into a number
        unknown = np.isnan(arrays[0]) | np.isnan(arrays[1])
        if node.kind in ("and", "or"):  # unless the other side settles it
            known = np.fmax(np.abs(arrays[0]), np.abs(arrays[1]))
            unknown &= ~(known == 0 if node.kind == "and" else known > 0)
        result = np.where(unknown, np.nan, result)
    return np.where(np.isinf(result), np.nan, result), dims


def spread(values: NDArray[Any], own: Sequence[str], dims: Sequence[str]) -> NDArray[Any]:
    """Values along `own`, arranged to broadcast along `dims`."""
    ordered = values.transpose([own.index(dim) for dim in dims if dim in own])
    return np.expand_dims(ordered, [axis for axis, dim in enumerate(dims) if dim not in own])


def _reduce(node: Node, values: Floats) -> Floats:
    if node.kind == "weighted":
        weights = np.array(node.numbers)
        used = np.flatnonzero(weights)
        return values[..., used] @ weights[used] / weights.sum()
    total = _total(values, -1)
    return total if node.kind == "sum" else total / np.isfinite(values).sum(-1)
