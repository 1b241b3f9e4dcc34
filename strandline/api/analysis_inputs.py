"""Turn the arguments of an analysis into options and fields."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from strandline.api.input_files import InputFiles
from strandline.api.stores import Stores
from strandline.catalog.entries.entry import Entry
from strandline.catalog.field import Field
from strandline.common.errors import StrandlineError, unknown
from strandline.common.notes import note
from strandline.config.analyses import ALIGNING_OPTIONS, Method, Parameters
from strandline.config.options import Options
from strandline.evaluator.matching.depth import at_layer, choose_layers
from strandline.evaluator.matching.sensors import sensor_depths
from strandline.evaluator.matching.time.streams import choose_streams


def split_options(
    method: Method, options: Mapping[str, Any], of_suite: Mapping[str, Any]
) -> tuple[Parameters, Options]:
    given = {name: value for name, value in options.items() if value is not None}
    known = (*method.parameters, *ALIGNING_OPTIONS)
    for name in given.keys() - set(known):
        raise unknown(f"option of {method.id} called", name, known)
    parameters = Parameters(
        **{name: given.pop(name) for name in method.parameters if name in given}
    )
    parameters.check()
    preset = {name: value for name, value in of_suite.items() if name in ALIGNING_OPTIONS}
    return parameters, Options.parse({"step": method.step, **preset, **given})


def open_inputs(
    stores: Stores,
    method: Method,
    datasets: Sequence[str],
    variable: str | None,
    options: Options,
) -> dict[str, Field]:
    """A field, in one layer, for each NAME[@VERSION][:VARIABLE], under its full spelling."""
    method.check_count(len(datasets))
    catalog, files = stores.catalog, InputFiles(stores.catalog, stores.warehouse)
    named = [(catalog.resolve(name), own) for name, _, own in (d.partition(":") for d in datasets)]
    default = variable or _only_variable([entry for entry, own in named if not own])
    streams = {}
    for entry, own in named:
        label, wanted = f"{entry.label}:{own or default}", own or default
        if label in streams:
            raise StrandlineError(f"{label} is named twice.")
        files.require_own(entry)
        streams[label] = catalog.open(entry).fields(wanted, options.units.get(wanted))
    fields = choose_streams(
        list(streams.values()), replace(options, conventions={"averaging": "separate"})
    )
    for field in fields:
        if field.is_forecast or field.members > 1:
            raise StrandlineError(f"{field.dataset} is a forecast or an ensemble, not one series.")
    method.check_units([field.variable.unit for field in fields])
    if sensor_depths(fields[0]) is not None and not options.depths:
        note(f"{method.id} of {', '.join(streams)}")
        return dict(zip(streams, fields, strict=True))  # levels are read at each sensor's depth
    layers, left_out = choose_layers(fields, options.depths)
    if len(layers) != 1:
        offered = [*(str(layer.label) for layer in layers), *left_out.values()]
        raise StrandlineError(f"Choose one depth with --depth ({'; '.join(offered)}).")
    note(
        f"{method.id} of {', '.join(streams)}{f' at {layers[0].label}' if layers[0].label else ''}"
    )
    return dict(zip(streams, map(at_layer, fields, layers[0].cuts), strict=True))


def _only_variable(entries: Sequence[Entry]) -> str:
    if not entries:
        return ""
    shared = set.intersection(*(set(entry.variables) for entry in entries))
    if len(shared) != 1:
        holdings = "; ".join(f"{entry.label} has {', '.join(entry.variables)}" for entry in entries)
        raise StrandlineError(
            f"Choose a variable with --variable, or as NAME:VARIABLE ({holdings})."
        )
    return shared.pop()
