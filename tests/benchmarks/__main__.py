"""Times hlview against its peers on real kernels, and checks it on them. Prints Markdown tables.

    python -m tests.benchmarks [printing] [pager] [worst] [outline] [corpus]

It needs hyperfine, highlight, bat, less, git and ctags on PATH, and uses nvcc if that is there.
"""

import compileall
import importlib
import shutil
import sys

from tests.benchmarks.inputs import Inputs
from tests.support import ROOT

PARTS = ("printing", "pager", "worst", "outline", "corpus")

if __name__ == "__main__":
    chosen = sys.argv[1:] or PARTS
    missing = [tool for tool in ("hyperfine", "highlight", "bat", "less", "git", "ctags") if not shutil.which(tool)]
    if missing or not set(chosen) <= set(PARTS):
        sys.exit(__doc__ + (f"Not found: {', '.join(missing)}" if missing else ""))
    compileall.compile_dir(ROOT / "hlview", quiet=1)  # As installing a wheel does.
    inputs = Inputs()
    for part in chosen:
        print(f"\n## {part}\n", flush=True)
        importlib.import_module(f"tests.benchmarks.{part}").run(inputs)
