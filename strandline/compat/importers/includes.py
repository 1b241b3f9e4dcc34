"""YAML whose `!include FILE` and `!include *.yaml` bring in other files."""

import glob
from pathlib import Path
from typing import Any

from strandline.common.errors import StrandlineError
from strandline.config.documents import MAX_BYTES, as_section, read_text, read_value
from strandline.config.sections import Section

MAX_FILES = 200
MAX_DEPTH = 5


def read_with_includes(path: Path) -> Section:
    """Included files must lie under its folder, or under the working folder if it does too."""
    top, here = path.resolve(), Path.cwd().resolve()
    root = here if top.is_relative_to(here) and here != here.parent else top.parent
    count = size = 0

    def read(file: Path, chain: tuple[Path, ...]) -> Any:
        nonlocal count, size
        count += bool(chain)
        if not file.is_relative_to(root):
            raise StrandlineError(f"{chain[-1]} includes {file}, outside {root}. Copy it there.")
        if file in chain:
            raise StrandlineError(f"{chain[-1]} includes {file}, which leads back to it.")
        if count > MAX_FILES or len(chain) > MAX_DEPTH:
            raise StrandlineError(
                f"{path}: !include has a limit of {MAX_FILES} files, {MAX_DEPTH} deep."
            )
        size += len(read_text(file))
        if size > MAX_BYTES:
            raise StrandlineError(
                f"{path} and what it includes are over the limit of {MAX_BYTES // 10**6} MB."
            )

        def include(name: str) -> Any:
            if "*" not in name:
                return read((file.parent / name).resolve(), (*chain, file))
            matches = sorted(glob.glob(name, root_dir=file.parent))  # noqa: PTH207 (may hold ..)
            if not matches:
                raise StrandlineError(f"{file}: !include {name} matches no file.")
            merged = Section(file)
            for match in ((file.parent / match).resolve() for match in matches):
                merged.update(as_section(read(match, (*chain, file)), match))
            return merged

        return read_value(file, include)

    return as_section(read(top, ()), path)
