"""Coverage-guided fuzzing. Needs `pip install atheris`. Keep what it finds as a small test.

python -m tests.fuzz TARGET -max_total_time=60 -close_fd_mask=3
"""

import sys
import tempfile
from contextlib import chdir

import atheris

with atheris.instrument_imports(include=["hlview"]):
    from tests.fuzz.targets import TARGETS

targets = {target.__name__: target for target in TARGETS}
if len(sys.argv) < 2 or sys.argv[1] not in targets:
    sys.exit(f"{__doc__}Targets: {' '.join(targets)}")
with tempfile.TemporaryDirectory() as folder, chdir(folder):
    atheris.Setup([sys.argv[0], f"-artifact_prefix={tempfile.gettempdir()}/", *sys.argv[2:]], targets[sys.argv[1]])
    atheris.Fuzz()
