"""Carries out one file action, given as JSON on standard input, in the working folder.

It runs in the agent's sandbox, so a link leads nowhere that the agent's shell could not go.
"""

import json
import sys
from pathlib import Path
from typing import Any

_LARGEST = 16 * 1024 * 1024


def act(action: dict[str, Any]) -> str:
    name = action["path"]
    path = Path(name).resolve()
    if not path.is_relative_to(Path.cwd()):
        raise ValueError("it is outside the repo")
    if path.exists() and not path.is_file():
        raise ValueError("it is not a file")
    if action["type"] == "write_file":
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(action["text"].encode())
        return f"Wrote {name}."
    if path.stat().st_size > _LARGEST:
        raise ValueError(f"it is larger than {_LARGEST:,} bytes")
    data = path.read_bytes()
    if action["type"] == "read_file":
        return _part(data.splitlines(keepends=True), action["line"], action["most"])
    old, new = action["old"].encode(), action["new"].encode()
    if (count := data.count(old)) != 1:
        raise ValueError(f"`old` is in it {count} times, and has to be there once")
    path.write_bytes(data.replace(old, new))
    return f"Edited {name}."


def _part(lines: list[bytes], first: int, most: int) -> str:
    if first > max(1, len(lines)):
        raise ValueError(f"it has {len(lines)} lines")
    text = b"".join(lines[first - 1 :]).decode(errors="replace")
    if len(text) <= most:
        return text
    shown = text[: most - 100]
    shown = shown[: shown.rfind("\n") + 1] or f"{shown}…\n"
    following = first + shown.count("\n")
    return f"{shown}[goes on at line {following} of {len(lines)}]"


if __name__ == "__main__":
    request = json.load(sys.stdin.buffer)
    try:
        sys.stdout.buffer.write(act(request).encode())
    except (OSError, ValueError, RuntimeError) as error:
        sys.exit(f"{request['path'][:200]!r}: {getattr(error, 'strerror', None) or error}")
