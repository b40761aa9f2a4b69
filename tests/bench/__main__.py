"""`python3 run.py bench NAME`. A benchmark is a module here with a click command called `bench`."""

import os
import sys
from importlib import import_module
from pathlib import Path

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))

if len(sys.argv) < 2 or sys.argv[1] not in NAMES:
    print(f"Name a benchmark: {', '.join(NAMES)}.", file=sys.stderr)
    sys.exit(2)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin
os.environ["TRESTLE_FIND_USB"] = "0"  # leave any real board alone
import_module(f"tests.bench.{sys.argv[1]}").bench(sys.argv[2:], f"run.py bench {sys.argv[1]}")
