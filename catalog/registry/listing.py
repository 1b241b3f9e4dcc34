"""The registry as tables, for a reference page."""

from strandline.catalog.registry import Registry
from strandline.catalog.registry.profiles import Profile


def variable_rows(registry: Registry | None = None) -> list[dict[str, str]]:
    return [
        {
            "id": item.id,
            "title": item.variable.title,
            "category": item.category,
            "unit": item.variable.unit,
            "aggregation": item.variable.aggregation,
            "range": " to ".join(f"{end:g}" for end in item.variable.plausible or ()),
            "positive": item.positive,
            "mass_of": item.variable.mass_of,
            "cmip": item.cmip,
            "standard_names": ", ".join(item.standard_names),
        }
        for item in (registry or Registry()).definitions()
    ]


def profile_rows(registry: Registry | None = None) -> list[dict[str, str]]:
    return [
        {
            "profile": item.name,
            "role": item.role,
            "title": item.title,
            "aliases": ", ".join(item.aliases),
            "recognised": "yes" if item.attributes or item.files or item.names else "no",
            "tried": "yes" if item.tried else "no",
            "variables": ", ".join(key for key, sources in item.variables.items() if sources),
            "source": item.source,
            "checked against": _checked(item),
        }
        for item in (registry or Registry()).profiles()
    ]


def _checked(profile: Profile) -> str:
    """What most entries were held against, then the exceptions with their variables."""
    ids: dict[str, dict[str, None]] = {}
    for key, sources in profile.variables.items():
        for source in sources:
            ids.setdefault(source.checked, {})[key] = None
    usual, *others = sorted(ids, key=lambda text: -len(ids[text])) or [""]
    return "; ".join([usual, *(f"for {', '.join(ids[text])}: {text}" for text in others)])
