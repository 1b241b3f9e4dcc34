"""From bytes to text, for every file that people write."""

import codecs
import io
from typing import Any


def as_text(file: Any, encoding: str | None = None, errors: str = "replace") -> io.TextIOWrapper:
    """UTF-8, unless an encoding is given or the file has the mark of Windows's "Unicode text"."""
    is_wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    file.seek(0)
    return io.TextIOWrapper(file, encoding or ("utf-16" if is_wide else "utf-8-sig"), errors, "")
