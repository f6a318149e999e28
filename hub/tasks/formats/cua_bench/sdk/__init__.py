"""The `cua_bench` package that a task imports in its sandbox. It has no dependencies."""

from pathlib import Path

_START = "import sys; sys.path.insert(0, sys.argv.pop(1)); from cua_bench.run import main; main()"
#: What follows `python`, to run `cua_bench.run`.
ARGUMENTS = ("-P", "-X", "utf8", "-c", _START, str(Path(__file__).parent))
