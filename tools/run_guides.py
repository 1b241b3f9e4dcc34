"""Run pages of the manual, and bring their printed output and pictures up to date.

strandline demo
python tools/run_guides.py strandline-demo docs/towers.md docs/rivers.md

An `output` block that no longer holds gets all that was printed: cut it down to what the reader
needs, and check that the words around it are still true.
"""

import re
import sys
import tempfile
from pathlib import Path

from make_gallery import shrink

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.manual import run_page, shows


def refresh(page: Path, demo: Path, folder: Path) -> None:
    text = page.read_text("utf-8")
    for block, printed in reversed(list(run_page(page, folder, demo, draw=True))):
        if not block[3] or not shows(block[3], printed):
            lines = "".join(f"{line.rstrip()}\n" for line in printed.splitlines())
            text = text[: block.start(3)] + lines + text[block.end(3) :]
            print(f"{page.name}: new output of {block[2].splitlines()[0]}")
    page.write_text(text, encoding="utf-8")
    for name in re.findall(r"images/([\w-]+\.png)", text):
        if (folder / name).exists():
            shrink(folder / name, page.parent / "images" / name, 760)


if __name__ == "__main__":
    demo, *pages = (Path(word).absolute() for word in sys.argv[1:])
    for page in pages:
        with tempfile.TemporaryDirectory() as folder:
            refresh(page, demo, Path(folder))
