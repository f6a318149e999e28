"""How long listing a large archive takes, the first time and after that.

python -m benchmarks.listing [--tasks 10910]

The archive is made up, in the shape of CUA-Gym's: one task in seven is for the web, and each has
two scripts of about 8 KB. Each command is a process of its own, and its CPU time is what counts.
"""

import argparse
import io
import json
import os
import resource
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import zstandard

_SCRIPT = 'URL = "__CUA_GYM_DRIVE_URL__"\n' + "".join(
    f'item_{n} = {{"id": {n}, "name": "A file", "link": "https://example.com/{n}"}}\n'
    for n in range(110)
)
_OPEN_ONE = """import sys
from hub.tasks import Engine, Selection
assert Engine(sys.argv[1], selection=Selection(ids=("t0",))).task_ids
"""


def write_archive(path: Path, count: int) -> None:
    with zstandard.open(path, "wb") as stream, tarfile.open(fileobj=stream, mode="w|") as tar:
        for number in range(count):
            spec = {
                "instruction": "Rename the file.",
                "app_type": "gimp" if number % 7 else "drive",
            }
            files = {
                "task.json": json.dumps(spec),
                "initial_setup.py": _SCRIPT,
                "reward.py": _SCRIPT,
            }
            for name, text in files.items():
                member = tarfile.TarInfo(f"tasks/t{number}/{name}")
                member.size = len(text)
                tar.addfile(member, io.BytesIO(text.encode()))


def cpu_seconds(words: list[str], cache: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    env = os.environ | {"CUA_HUB_CACHE_DIR": cache}
    subprocess.run([sys.executable, *words], env=env, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=10_910)
    with tempfile.TemporaryDirectory() as folder:
        archive = f"{folder}/tasks.tar.zst"
        write_archive(Path(archive), parser.parse_args().tasks)
        listing = ["-m", "hub", "tasks", "list", archive]
        commands = {
            "First listing": listing,
            "Second listing": listing,
            "An engine for one task, by its id": ["-c", _OPEN_ONE, archive],
        }
        seconds = {name: cpu_seconds(words, folder) for name, words in commands.items()}
    print("| | CPU seconds | Of the first |\n|---|---|---|")
    for name, taken in seconds.items():
        print(f"| {name} | {taken:.2f} | {taken / seconds['First listing']:.0%} |")


if __name__ == "__main__":
    main()
