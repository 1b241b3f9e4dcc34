"""Get the standard references of ILAMB and IOMB, and add them to the catalog."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import yaml

from strandline.api.datasets import ingest
from strandline.api.stores import Stores
from strandline.catalog.io.pinned import AbsentError, UnreachableError, download, sha1_of
from strandline.catalog.io.remote import is_url
from strandline.common.errors import StrandlineError
from strandline.common.names import first_few
from strandline.common.notes import note, quietly
from strandline.compat.importers.ilamb import PROFILE, as_carbon

CHECKSUM_TAG, PINNED, DIFFERS = "checksum", "pinned", "differs"


class StandardReference(NamedTuple):
    source: str
    host: str
    files: dict[str, str]  # the SHA-1 of each path under the host
    older: list[str]
    variables: dict[str, str]
    units: dict[str, str]
    carbon_share: float | None
    licence: str
    citation: str


@cache
def standard_references() -> dict[str, StandardReference]:
    """By their names in the catalog."""
    listing = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)
    return {
        f"{name}_{item}": StandardReference(
            name, listing["hosts"][source["host"]], own["files"], own.get("older", []),
            own.get("variables", {}), own.get("units", {}), own.get("carbon_share"),
            source.get("licence", ""), source.get("citation", ""),
        )
        for name, source in listing["sources"].items()
        for item, own in source["datasets"].items()
    }  # fmt: skip


def reference_rows(names: Iterable[str]) -> list[dict[str, Any]]:
    """A row for each file of those that are standard."""
    known = standard_references()
    return [
        {
            "name": name,
            "licence": one.licence or "none stated",
            "citation": one.citation or "see the file's attributes",
            "address": f"{one.host}/{path}",
            "sha1": sha1,
        }
        for name in dict.fromkeys(names)
        if (one := known.get(name))
        for path, sha1 in one.files.items()
    ]


def shared_folder() -> Path:
    """Where downloads go. Every workspace of a user reads them from there."""
    if named := os.environ.get("STRANDLINE_DATA"):
        return Path(named).expanduser()
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
    return Path(data, "strandline", "references")


@dataclass
class Supply:
    """Finds each file: in the folder `root`, or else downloaded from `root` or its own host."""

    root: str | None
    _unreachable: dict[str, StrandlineError] = field(default_factory=dict)  # by host
    _sums: dict[Path, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.is_folder = self.root is not None and not is_url(self.root)
        if self.root is None:
            return
        if self.is_folder and not Path(self.root).expanduser().is_dir():
            raise StrandlineError(f"--from {self.root} is no folder.")
        if not self.is_folder and urlsplit(self.root).scheme not in ("http", "https"):
            raise StrandlineError(f"--from {self.root} is neither a folder nor an http(s) address.")

    def files(self, reference: StandardReference) -> list[Path]:
        if not self.is_folder:
            return [self._downloaded(reference, path) for path in reference.files]
        root = Path(str(self.root)).expanduser().absolute()
        for paths in (list(reference.files), *([path] for path in reference.older)):
            places = [[root / one for one in _layouts(reference, path)] for path in paths]
            found = [next(filter(Path.is_file, own), None) for own in places]
            if all(found):
                return [path for path in found if path]
        lacking = [
            path
            for path in reference.files
            if not any((root / one).is_file() for one in _layouts(reference, path))
        ]
        raise StrandlineError(f"{self.root} lacks {', '.join(lacking)}")

    def is_pinned(self, reference: StandardReference, files: list[Path]) -> bool:
        return list(map(self._sha1, files)) == list(reference.files.values())

    def _sha1(self, path: Path) -> str:
        if path not in self._sums:
            self._sums[path] = sha1_of(path)
        return self._sums[path]

    def _downloaded(self, reference: StandardReference, path: str) -> Path:
        target, sha1 = shared_folder().absolute() / path, reference.files[path]
        if target.is_file() and self._sha1(target) == sha1:
            return target
        base = (self.root or reference.host).rstrip("/")
        if (server := urlsplit(base).netloc) in self._unreachable:
            raise self._unreachable[server]
        for place in _layouts(reference, path) if self.root else [path]:
            try:
                download(f"{base}/{quote(place)}", target, sha1)
            except AbsentError:
                continue
            except UnreachableError as error:
                self._unreachable[server] = UnreachableError(
                    f"{server} cannot be reached ({error.__cause__}). Run the command again "
                    "later, or name a copy with --from."
                )
                raise self._unreachable[server] from error
            self._sums[target] = sha1
            note(f"Downloaded {target}")
            return target
        raise StrandlineError(f"{base} lacks {path}")


def _layouts(reference: StandardReference, path: str) -> list[str]:
    """Where a copy may keep a file: as we do, as ILAMB 2 and ilamb3 do, or as its host does."""
    folders = ("", "DATA/", "0.1/", urlsplit(reference.host).path.strip("/") + "/")
    return [folder + path for folder in folders]


def ingest_references(
    stores: Stores, names: Collection[str], root: str | None, *, replace: bool = False
) -> dict[str, str]:
    """Add those of `names` that are standard. Gives the reason for each that could not be added.

    One that is in the catalog stays as it is, unless it is to be replaced or its files are gone.
    """
    supply, known = Supply(root), standard_references()
    held = {entry.name: entry for entry in stores.catalog.entries("reference")}
    added, failures = {}, {}
    for name in (name for name in names if name in known):
        if name in held and not replace and all(Path(p).exists() for p in held[name].sources):
            continue
        reference = known[name]
        try:
            files = supply.files(reference)
            mark = PINNED if supply.is_pinned(reference, files) else DIFFERS
            with quietly():
                ingest(
                    stores, name, files, role="reference", replace=name in held,
                    tags={CHECKSUM_TAG: mark}, **ingest_options(reference, files),
                )  # fmt: skip
            added[name] = mark
        except (StrandlineError, OSError) as error:
            failures[name] = str(error)
    _note_terms(added)
    return failures


def ingest_options(reference: StandardReference, files: list[Path]) -> dict[str, Any]:
    if reference.carbon_share is None:
        return {"profile": PROFILE, "variables": reference.variables, "units": reference.units}
    return {"profile": PROFILE} | as_carbon(files[0], reference.carbon_share)


def _note_terms(added: dict[str, str]) -> None:
    if not added:
        return
    note(f"Added {len(added)} references. `strandline show NAME` says how one was read.")
    if differing := [name for name, mark in added.items() if mark == DIFFERS]:
        some = first_few(differing, 6)
        note(
            f"The checksums of {some} are not the pinned ones, so their scores may differ from "
            f"other groups'. They are used, with the tag {CHECKSUM_TAG}={DIFFERS}."
        )
    licences = {one.source: one.licence for one in map(standard_references().__getitem__, added)}
    for words, sources in (
        ("For non-commercial use only", [s for s, terms in licences.items() if "-NC" in terms]),
        ("No terms of use are stated for", [s for s, terms in licences.items() if not terms]),
    ):
        if sources:
            note(f"{words}: {', '.join(sources)}.")
    note("`strandline published list --suite NAME` gives the licences and citations.")
