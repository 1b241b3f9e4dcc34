"""OpenBench's two layouts, the current YAML and the older tree of files, read into one form."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from strandline.config.documents import read_document
from strandline.config.sections import Section
from strandline.config.suites import read_settings


class Layers:
    """Sections laid over one another. A key comes from the first that gives it."""

    def __init__(self, *sections: Section) -> None:
        self.sections = sections

    def holder(self, key: str) -> Section:
        return next((item for item in self.sections if item.get(key) is not None), self.sections[0])

    def text(self, key: str) -> str:
        return self.holder(key).text(key, "").strip()


@dataclass
class OpenBenchCase:
    name: str
    path: Path
    project: Section
    variables: tuple[str, ...]
    metrics: list[str]
    extras: list[str]  # the comparisons and statistics that are switched on
    # By role and name, then by variable. A reference that nothing defines has no keys.
    datasets: dict[tuple[str, str], dict[str, Layers]] = field(default_factory=dict)
    data_root: str = ""
    unread: list[str] = field(default_factory=list)

    def locate(self, text: str, *first: Path) -> Path:
        """OpenBench reads paths from the folder that it is run in: here, or one above its file."""
        if self.data_root and "OPENBENCH_REF_ROOT" not in os.environ and text != self.data_root:
            text = re.sub(r"\$\{?OPENBENCH_REF_ROOT\}?", lambda _: self.data_root, text)
        path = Path(os.path.expanduser(os.path.expandvars(text)))  # noqa: PTH111 (never raises)
        candidates = [base / path for base in (*first, Path.cwd(), *self.path.parents)]
        return next(filter(os.path.exists, candidates), candidates[0])


def find(section: Section, name: str) -> str:
    """The section's own spelling of a name. OpenBench ignores case."""
    return next((key for key in section if key.lower() == name.lower()), name)


def read_current(document: Section, references: Path | None) -> OpenBenchCase:
    project, reference = document.section("project"), document.section("reference")
    variables = document.section("evaluation").texts("variables")
    if not variables:
        raise document.section("evaluation").fault("variables", "It must name a variable.")
    metrics = (
        document.texts("metrics") if "metrics" in document else ("bias", "RMSE", "correlation")
    )
    extras = [
        f"{group}: {', '.join(document.section(group).texts('items')) or 'its default items'}"
        for group in ("comparison", "statistics")
        if document.section(group).switch("enabled")
    ]
    known = ("project", "evaluation", "reference", "simulation", "metrics", "scores")
    case = OpenBenchCase(
        project.text("name", document.path.stem), document.path, project, variables,
        [*metrics, *document.texts("scores")], extras, data_root=reference.text("data_root", ""),
        unread=[key for key in document if key not in (*known, "comparison", "statistics")],
    )  # fmt: skip
    simulation = document.section("simulation")
    for label, entry in simulation.sections():
        if label != "_defaults":
            entries = (entry, simulation.section("_defaults"))
            case.datasets["model", label] = {name: _layers(name, entries) for name in variables}

    catalog = _reference_catalog(case, references)
    sources = reference.section("sources") if "sources" in reference else reference
    overrides = reference.section("overrides")
    for variable in variables:
        for name in _names(sources, find(sources, variable)):
            own = overrides.section(find(overrides, name))
            listed = catalog.section(_catalog_name(catalog, name, project, sources, variable))
            # For grids, the configuration's data_root comes before the catalog's root_dir.
            root = Section(reference.path)
            if case.data_root and Layers(own, listed).text("data_type") != "stn":
                root["root_dir"] = case.data_root
            layers = _layers(variable, (own, root, listed) if own or listed else (own,))
            case.datasets.setdefault(("reference", name), {})[variable] = layers
    return case


def _layers(variable: str, entries: Iterable[Section]) -> Layers:
    entries = list(entries)
    mappings = (entry.section("variables") for entry in entries)
    return Layers(*(mapping.section(find(mapping, variable)) for mapping in mappings), *entries)


def _names(section: Section, key: str) -> list[str]:
    return [name.strip() for text in section.texts(key) for name in text.split(",") if name.strip()]


def _reference_catalog(case: OpenBenchCase, given: Path | None) -> Section:
    if given:
        return read_document(given)
    homes = [Path(os.environ.get("OPENBENCH_HOME") or Path.home())]
    homes += [case.path.parent, case.path.parent / "home"]  # a setup that carries its own
    merged = Section(case.path)
    for home in homes:
        path = home / ".openbench" / "references" / "reference_catalog.yaml"
        if path.is_file():
            merged.update(read_document(path))
    return merged


def _catalog_name(
    catalog: Section, name: str, project: Section, sources: Section, variable: str
) -> str:
    """A name may leave off its resolution. Then the one at the project's is meant."""
    if find(catalog, name) in catalog:
        return find(catalog, name)
    variants = [key for key in catalog if family_of(key).lower() == name.lower()]
    if len(variants) > 1:
        spacing = project.get("grid_res")
        fitting = [key for key in variants if catalog.section(key).get("grid_res") == spacing]
        if len(fitting) != 1:
            problem = f"{name} could be {' or '.join(variants)}. Write the whole name."
            raise sources.fault(find(sources, variable), problem)
        return fitting[0]
    return variants[0] if variants else name


def family_of(name: str) -> str:
    return re.sub(r"_(Low|Mid|Hig)Res$", "", name, flags=re.IGNORECASE)


def read_tree(main: Section) -> OpenBenchCase:
    general = main.section("general")

    def chosen(group: str) -> list[str]:
        return [key for key in main.section(group) if main.section(group).switch(key)]

    extras = [
        f"{group}: {', '.join(chosen(group))}"
        for group, switch in (("comparisons", "comparison"), ("statistics", "statistics"))
        if chosen(group) and general.switch(switch, True)
    ]
    case = OpenBenchCase(
        general.text("basename", main.path.stem), main.path, general,
        tuple(chosen("evaluation_items")), chosen("metrics") + chosen("scores"), extras,
    )  # fmt: skip
    if not case.variables:
        raise main.fault("evaluation_items", "No variable is switched on.")

    def linked(section: Section, key: str) -> Section:
        path = case.locate(section.text(key))
        if not os.path.isfile(path):  # noqa: PTH113 (never raises)
            raise section.fault(key, f"{path} is not a file. Run this where OpenBench was run.")
        return read_settings(path)

    for role, key, short in (
        ("model", "simulation_nml", "sim"),
        ("reference", "reference_nml", "ref"),
    ):
        index = linked(general, key)
        sources, files = index.section("general"), index.section("def_nml")
        for variable in case.variables:
            for name in _names(sources, find(sources, f"{variable}_{short}_source")):
                documents = [linked(files, find(files, name))]
                if documents[0].section("general").get("model_namelist"):
                    documents.append(linked(documents[0].section("general"), "model_namelist"))
                groups = [item.section(find(item, variable)) for item in documents]
                layers = Layers(*groups, *(item.section("general") for item in documents))
                case.datasets.setdefault((role, name), {})[variable] = layers
    return case
