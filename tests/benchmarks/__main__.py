"""Times hlview against its peers on real kernels, and checks it on them. Prints Markdown tables.

    python -m tests.benchmarks [PART]...

A part is a file of this folder, such as `printing`. They need hyperfine, highlight, bat, delta, less, git and ctags on
PATH, and the compilers that `.ci/run` installs.
"""

import compileall
import importlib
import shutil
import sys
from pathlib import Path

from tests.benchmarks.inputs import Inputs
from tests.support import ROOT

PARTS = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py") if "\ndef run(inputs" in path.read_text())

if __name__ == "__main__":
    chosen = sys.argv[1:] or PARTS
    missing = [tool for tool in "hyperfine highlight bat delta less git ctags".split() if not shutil.which(tool)]
    if missing or not set(chosen) <= set(PARTS):
        sys.exit(__doc__ + (f"Not found: {', '.join(missing)}" if missing else ""))
    compileall.compile_dir(ROOT / "hlview", quiet=1)  # As installing a wheel does.
    inputs = Inputs()
    for part in chosen:
        print(f"\n## {part}\n", flush=True)
        importlib.import_module(f"tests.benchmarks.{part}").run(inputs)
