"""Tower and gauge files: flux corrections, quality flags and unlabelled positions."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.io.base import Header, LazyHeader
from strandline.catalog.io.raw import Index, RawFile, RawVariable
from strandline.catalog.settings import Settings, choice
from strandline.common.errors import StrandlineError

_FLUXES = {
    "raw": ("Qle", "Qh", "LE_F_MDS", "H_F_MDS", "LE", "H"),
    "corrected": ("Qle_cor", "Qh_cor", "LE_CORR", "H_CORR"),
}
# Half-hourly flags run from 0, measured, through good, medium and poor filling.
_WORST_FLAG = {"measured": 0, "good": 1, "medium": 2}
# At longer steps FLUXNET gives instead the share of a step that was measured or well filled.
_LEAST_SHARE = {"good": 0.8, "medium": 0.5}
_GRDC = {
    "id": {"cf_role": "timeseries_id"},
    "geo_y": {"standard_name": "latitude", "units": "degrees_north"},
    "geo_x": {"standard_name": "longitude", "units": "degrees_east"},
    "runoff_mean": {"standard_name": "water_volume_transport_in_river_channel", "units": "m3 s-1"},
}


def with_named_fluxes(settings: Settings, formulas: Mapping[str, str]) -> Settings:
    """To name a corrected flux with --variable is to ask for corrected fluxes."""
    names = set(re.findall(r"\w+", " ".join(formulas.values())))
    return {"fluxes": "corrected", **settings} if names & set(_FLUXES["corrected"]) else settings


class StationView(LazyHeader):
    """A file with one kind of heat flux showing, and values below the chosen quality blank.

    The attribute "protocol" says what was chosen, so that files are never mixed unawares.
    """

    def __init__(self, file: RawFile, settings: Settings) -> None:
        self.path = file.path
        self._file = file
        self._fluxes = choice(settings, "fluxes")
        self._quality = choice(settings, "quality", "all")

    def read(self, name: str, index: Index | None = None) -> NDArray[Any]:
        values = self._file.read(name, index)
        # Only a quality level needs the header, which is checked as it is read.
        if self._quality != "all" and self.variables and (flag_name := self._flags.get(name)):
            flags = self._file.read(flag_name, index)
            if self._has_shares or flag_name.endswith("UT_MEAN_QC"):
                values[~(flags >= self._least_share())] = np.nan
            else:
                # In FLUXNET's consolidated weather, 2 marks values from a reanalysis.
                worst = min(_WORST_FLAG[self._quality], 1 if flag_name.endswith("_F_QC") else 2)
                values[~(flags <= worst)] = np.nan
        return values

    def chunk_keys(self, name: str, index: Index | None = None) -> list[str]:
        return self._file.chunk_keys(name, index)

    @cached_property
    def _header(self) -> Header:
        attrs, variables = dict(self._file.attrs), dict(self._file.variables)
        if _GRDC.keys() <= variables.keys():
            for name, more in _GRDC.items():
                variables[name] = replace(variables[name], attrs={**variables[name].attrs, **more})
        present = {
            kind: [name for name in names if name in variables and self._is_series(variables[name])]
            for kind, names in _FLUXES.items()
        }
        protocol = {}
        if kinds := [kind for kind, names in present.items() if names]:
            protocol["fluxes"] = self._fluxes or kinds[0]
            for kind in present.keys() - {protocol["fluxes"]}:
                for name in present[kind]:
                    del variables[name]
        if kinds or self._flags:
            protocol["quality"] = self._quality
            self._check_quality(
                [name for kind in kinds for name in present[kind] if name in variables]
            )
        return Header(attrs | ({"protocol": protocol} if protocol else {}), variables)

    def _is_series(self, variable: RawVariable) -> bool:
        is_declared = str(self._file.attrs.get("featureType")).lower() == "timeseries"
        return is_declared or sum(size > 1 for size in variable.shape) == 1

    @cached_property
    def _has_shares(self) -> bool:
        attrs = self._file.attrs
        return attrs.get("source") == "FLUXNET2015" and not attrs.get("local_time")

    @cached_property
    def _flags(self) -> dict[str, str]:
        """The quality flag of each variable that has one."""
        variables = self._file.variables
        suffix = "_QC" if self._file.attrs.get("source") == "FLUXNET2015" else "_qc"
        if str(self._file.attrs.get("featureType", "timeSeries")).lower() != "timeseries":
            return {}
        flags: dict[str, str] = {}
        for name, variable in variables.items():
            # A corrected flux has the flag of the raw one, and partitioned fluxes that of NEE.
            measured = name.removesuffix("_cor").replace("_CORR", "_F_MDS")
            measured = re.sub(r"^(GPP|RECO)(_[ND]T)?", "NEE", measured)
            for flag in (variables.get(name + suffix), variables.get(measured + suffix)):
                if (
                    flag
                    and flag.dims == variable.dims
                    and "str" not in (flag.dtype, variable.dtype)
                ):
                    flags.setdefault(name, flag.name)
        return flags

    def _least_share(self) -> float:
        if self._quality == "measured":
            raise StrandlineError(
                f"{self.path} does not tell measured values from well filled ones, in steps of a "
                "day or more and in _MEAN columns. Give --set quality=good."
            )
        return _LEAST_SHARE[self._quality]

    def _check_quality(self, fluxes: list[str]) -> None:
        if self._quality == "measured" and self._has_shares:
            self._least_share()
        # AmeriFlux's LE and H are never filled.
        unflagged = [name for name in fluxes if name not in (*self._flags, "LE", "H")]
        if self._quality != "all" and unflagged:
            raise StrandlineError(
                f"{self.path} has no quality flag for {unflagged[0]}. Leave the file out, or give "
                "--set quality=all."
            )
