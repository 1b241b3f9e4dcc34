"""Pack Vega, Vega-Lite and Vega-Embed for the report, as vl-convert bundles them.

The bundle is shipped because vl-convert cannot make it under `ulimit -v`. Run this again when
Altair moves to another Vega-Lite. The licences come from the same versions on npm:

npm install --ignore-scripts vega@6.2.0 vega-lite@6.4.1 vega-embed@7.0.2
python tools/make_vega.py node_modules
"""

import gzip
import re
import sys
from collections import defaultdict
from pathlib import Path

import altair
import vl_convert

TARGET = Path(__file__).parents[1] / "reports" / "page" / "vega.js.gz"


def licences(modules):
    packages = defaultdict(list)
    for file in sorted(Path(modules).glob("*/LICENSE*")):
        packages[file.read_text(encoding="utf-8").strip()].append(file.parent.name)
    return "\n\n".join(f"== {', '.join(names)}\n\n{text}" for text, names in packages.items())


def main(modules):
    version = altair.VEGALITE_VERSION.rpartition(".")[0]
    bundle = vl_convert.javascript_bundle(vl_version=version)
    script = f"/* Vega-Lite {version}\n\n{licences(modules).replace('*/', '* /')}\n*/\n{bundle}"
    script = re.sub(r"<(?=/script|!--)", r"\\x3C", script)  # it stands inside a <script>
    TARGET.write_bytes(gzip.compress(script.encode(), mtime=0))
    print(f"{TARGET}: {TARGET.stat().st_size} bytes")


if __name__ == "__main__":
    main(sys.argv[1])
