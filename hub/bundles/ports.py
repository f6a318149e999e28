"""The ports at which single apps answer, as they do on their own servers."""

import json
import re
from pathlib import Path

from hub.bundles.sites import Site, Sites
from hub.errors import BadInput
from hub.settings import Settings
from hub.textfile import read_text

_LINE = re.compile(r"""(?:export\s+)?["']?([^\s=:,"']+)["']?\s*[\s=:,]\s*["']?([^\s,"']+)["']?,?""")


def app_ports(settings: Settings, sites: Sites) -> dict[int, Site]:
    """`--app-ports` numbers them; `--port-map` moves or adds single ones."""
    ports: dict[str, int] = {}
    if settings.app_ports is not None:
        numbered = enumerate(sites.in_port_order(), settings.app_ports)
        ports = {site.name: port for port, site in numbered if site}
    if (path := settings.port_map) is not None:
        mapped: dict[str, int] = {}
        for name, port in _read_map(path):
            if (site := sites.find(name)) is None:
                raise BadInput(f"{path}: there is no app named {name!r}")
            if not re.fullmatch(r"[0-9]{1,5}", str(port)):
                raise BadInput(f"{path}: the port of {name} is {port!r}: use a whole number")
            if mapped.setdefault(site.name, int(str(port))) != int(str(port)):
                raise BadInput(f"{path} gives {site.name} two ports")
        ports |= mapped

    taken: dict[int, Site] = {}
    for name, port in ports.items():
        if not 0 < port < 65536:
            raise BadInput(f"{name} would be on port {port}: use one from 1 to 65535")
        if port in taken or port == settings.port:
            other = taken[port].name if port in taken else "the hub itself"
            raise BadInput(f"port {port} is given to both {other} and {name}")
        taken[port] = sites.get(name)
    return taken


def _read_map(path: Path) -> list[tuple[str, object]]:
    """A JSON object, or lines of a name and a port."""
    text = read_text(path).strip()
    pairs: list[tuple[str, object]] = []
    if text.startswith(("{", "[")):
        try:
            pairs = json.loads(text, object_pairs_hook=list)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{path} is not valid JSON: {error}") from None
        if text.startswith("["):
            raise BadInput(f'{path} is an array: write it like {{"my_app": 8001}}')
    else:
        for number, line in enumerate(text.split("\n"), 1):
            if line := line.partition("#")[0].strip():
                if not (match := _LINE.fullmatch(line)):
                    raise BadInput(f"{path}, line {number}: write it like my_app = 8001")
                pairs.append((match[1], match[2]))
    if not pairs:
        raise BadInput(f"{path} names no port: write lines like my_app = 8001")
    return pairs
