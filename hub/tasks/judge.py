"""The user's judge: its source, and where its model is."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from hub.errors import BadInput
from hub.tasks.sources import parse, read_script

_URL = re.compile(
    r"\b(?:https?|wss?|socks5h?)://(?:[^\s/'\"]*@)?(?:[\w.-]+|\[[\w:]+\])(?::\d+)?", re.I
)
_HOST_AND_PORT = re.compile(r"[a-z0-9.-]+:\d+", re.I)
#: Where a library calls, unless it is told otherwise.
_DEFAULTS = {
    "openai": "https://api.openai.com",
    "anthropic": "https://api.anthropic.com",
    "genai": "https://generativelanguage.googleapis.com",
}


def read_judge(path: Path) -> str:
    if not path.is_file():
        raise BadInput(f"the judge {path} is not a file")
    parse(str(path), source := read_script(path))
    if "call_" not in source:
        raise BadInput(f"the judge {path} does not define call_llm_judge")
    return source


def hosts_of(source: str, variables: Iterable[str]) -> list[tuple[str, int]]:
    """Each host and port that the judge's source or a variable's value names."""
    urls = _URL.findall(source)
    for value in variables:
        urls += [f"//{value}"] if _HOST_AND_PORT.fullmatch(value) else _URL.findall(value)
    imports = " ".join(re.findall(r"(?m)^\s*(?:from|import)\s.*", source))
    urls += [url for library, url in _DEFAULTS.items() if library in imports]
    hosts = []
    for parts in map(urlsplit, urls):
        with suppress(ValueError):
            port = parts.port or (443 if parts.scheme in ("https", "wss") else 80)
            hosts.append((parts.hostname or "", port))
    return list(dict.fromkeys(hosts))
