"""python -m benchmarks [GROUP...] prints one Markdown table. Run it on an idle machine."""

import importlib
import sys

from benchmarks.table import HEADER

GROUPS = (
    "training",
    "network",
    "features",
    "models",
    "serving",
    "drawing",
    "phone",
    "camera",
    "importing",
    "lesson",
    "classroom",
)

print(HEADER)
missed = False
for group in sys.argv[1:] or GROUPS:
    for row in importlib.import_module(f"benchmarks.{group}").rows():
        print(row.line(), flush=True)
        missed |= row.missed
sys.exit(missed)
