"""The registry's files, read and laid over one another."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from strandline.catalog.registry.definitions import Definition, read_definition
from strandline.catalog.registry.files import BUILT_IN, yaml_files
from strandline.catalog.registry.profiles import Profile, read_profile
from strandline.config.documents import read_document
from strandline.config.sections import Section

Lookup = dict[str, list[Definition]]


def words(text: object) -> str:
    """A name or title reduced to its words, without a remark in brackets."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\[[^][]*\]", " ", str(text).lower())))


# In a long name, these leave a quantity what it is.
_FILLERS = {
    "the", "of", "mean", "average", "averaged", "time", "hourly", "daily", "monthly", "annual",
    "simulated", "modelled", "modeled", "observed", "measured", "analysed", "routed", "total",
    "hemispheric", "pyranometer", "pyrgeometer", "volumetric", "concentration", "flux", "rate",
}  # fmt: skip
_REWORDINGS = {
    r"downwelling|incoming|downwards": "downward",
    r"upwelling|reflected|upwards": "upward",
    r"irradiance": "radiation",
    # A bare "temperature at 2 m" may be the water's or the soil's, and keeps its "at".
    r"(air temperature|humidity|wind speed) at (?=(2|10) ?m)": r"\1 ",
    r"\b(2|10) ?(m|metres?|meters?)\b( above ground)?": r"\1m",
    r"\b(short|long) wave\b": r"\1wave",
    r"(downward|upward|net) (surface )?solar": r"\1 shortwave",
    r"surface (?=(downward|upward|net) (short|long)wave)|shaded (?=pyrgeometer)": "",
    r"(?<=nitrate) nitrogen|(?<=phosphate) phosphorus": "",
    r"sum of precipitation|precipitation sum": "precipitation",
    r"stream flow|river flow|river discharge|discharge": "streamflow",
}


def telling_words(text: object) -> tuple[frozenset[str], set[str]]:
    """Those that say what a long name means, however it orders and spells them; and the rest."""
    title = words(text)
    for pattern, usual in _REWORDINGS.items():
        title = re.sub(pattern, usual, title)
    found = set(title.split())
    return frozenset(found - _FILLERS), found & _FILLERS


@dataclass
class Contents:
    spellings: dict[str, str] = field(default_factory=dict)
    entries: dict[str, Section] = field(default_factory=dict)
    definitions: dict[str, Definition] = field(default_factory=dict)
    profiles: dict[str, Profile] = field(default_factory=dict)  # by lower-case name and alias

    def extended(self, files: Iterable[Path], is_own: bool) -> Contents:
        """With more files. These amend a variable key by key, and replace a profile."""
        more = Contents(
            dict(self.spellings), dict(self.entries), dict(self.definitions), dict(self.profiles)
        )
        documents = [read_document(path) for path in files]
        for document in documents:
            document.allow(("units", "variables", "profiles"))
            units = document.section("units")
            more.spellings |= {spelling: units.text(spelling) for spelling in units}
            for name, entry in document.section("variables").sections():
                entry.update(
                    {k: v for k, v in more.entries.get(name, {}).items() if k not in entry}
                )
                more.entries[name], more.definitions[name] = entry, read_definition(name, entry)
        for document in documents:
            for name, entry in document.section("profiles").sections():
                profile = read_profile(name, entry, more.profiles, more.definitions, is_own)
                replaced = more.profiles.get(name.lower())
                kept = (
                    replaced.aliases if replaced and replaced.name.lower() == name.lower() else ()
                )
                more.profiles |= {key.lower(): profile for key in (name, *profile.aliases, *kept)}
        return more

    def _lookup(self, keys: Callable[[Definition], Iterable[str]]) -> Lookup:
        lookup = defaultdict(list)
        for definition in self.definitions.values():
            for key in dict.fromkeys(filter(None, keys(definition))):
                lookup[key].append(definition)
        return dict(lookup)

    @cached_property
    def named_profiles(self) -> list[Profile]:
        return [profile for key, profile in self.profiles.items() if key == profile.name.lower()]

    @cached_property
    def by_standard_name(self) -> Lookup:
        return self._lookup(lambda item: item.all_standard_names)

    @cached_property
    def by_name(self) -> Lookup:
        return self._lookup(lambda d: d.spelled_names)

    @cached_property
    def by_long_name(self) -> Lookup:
        return self._lookup(lambda item: map(words, (item.variable.title, *item.long_names)))

    def reworded(self, long_name: str) -> set[str]:
        """The ids of those titles that it only rewords, as "Daily mean river flow" does."""
        telling, fillers = telling_words(long_name)
        return {id_ for id_, needed in self._by_telling_words.get(telling, ()) if needed <= fillers}

    @cached_property
    def _by_telling_words(self) -> dict[frozenset[str], list[tuple[str, set[str]]]]:
        lookup = defaultdict(list)
        for item in self.definitions.values():
            for title in (item.variable.title, *item.long_names):
                telling, fillers = telling_words(title)
                lookup[telling].append((item.id, fillers))
        return dict(lookup)


@cache
def built_in() -> Contents:
    return Contents().extended(yaml_files(BUILT_IN), is_own=False)
