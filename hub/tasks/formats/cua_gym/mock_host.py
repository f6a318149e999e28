"""OSWorker's scripts have all apps on one host, and tell them apart by their ports.

They write an address whole, or put it together in an f-string, as in `f"{BASE}:{PORTS[name]}"`.
"""

import re
from collections import Counter
from functools import cache

from hub.catalog import load_catalog, numbered_ports

_FIRST_PORT = 8100
_WHOLE = re.compile(r"https?://([\w.-]+):(\d{4})\b")
_ASSIGNED = re.compile(
    r"""^(?P<name>\w+) *= *(?:[\w.]+\(['"]\w+['"], *)?"""
    r"""['"](?P<scheme>https?://)?(?P<host>[\w.-]+)['"]\)?(?= *(?:#|$))""",
    re.MULTILINE,
)
#: The value of a variable such as PORT_SLACK or PORTS.
_PORTS = re.compile(
    r"^[ \t]*(?:\w+_)?PORTS?(?:_\w+)? *= *(\{[^{}]*\}|.*)", re.MULTILINE | re.IGNORECASE
)


def main_host(text: str) -> str:
    """The host of the apps. Addresses on any other are only data."""
    hosts = [host for host, port in _WHOLE.findall(text) if port in _placeholders()]
    hosts += [each["host"] for each in _ASSIGNED.finditer(text) if _joined(each).search(text)]
    return Counter(hosts).most_common(1)[0][0] if hosts else ""


def with_placeholders(text: str, host: str) -> str:
    """The text as the CUA-Gym dataset would have it."""
    at = _placeholders()

    def address(match: re.Match[str]) -> str:
        if match["port"]:
            return at.get(match["port"], match[0])
        return f"{{_APP_AT[int({match['expression']})]}}"

    for assigned in list(_ASSIGNED.finditer(text)):
        if assigned["host"] != host:
            continue
        computes_a_port = any(use["expression"] for use in _joined(assigned).finditer(text))
        named = re.findall(r"\b\d{4}\b", " ".join(_PORTS.findall(text)) or text)
        text = _joined(assigned).sub(address, text)
        if computes_a_port:
            table = {int(port): at[port] for port in named if port in at}
            # On the same line, so that a traceback's line numbers are the file's.
            text = text.replace(assigned[0], f"{assigned[0]}; _APP_AT = {table}")
    return _WHOLE.sub(lambda url: at.get(url[2], url[0]) if url[1] == host else url[0], text)


def _joined(assigned: re.Match[str]) -> re.Pattern[str]:
    """Where an f-string adds a port to that variable."""
    scheme = "" if assigned["scheme"] else "https?://"
    port = r"(?:(?P<port>\d{4})\b|\{(?P<expression>[^{}\n]+)\})"
    return re.compile(rf"{scheme}\{{{assigned['name']}\}}:{port}")


@cache
def _placeholders() -> dict[str, str]:
    ports = numbered_ports(load_catalog(), _FIRST_PORT)
    return {str(port): f"__CUA_GYM_{app.upper()}_URL__" for port, app in ports.items()}
