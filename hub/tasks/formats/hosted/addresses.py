"""Finding out which apps a task's scripts call, and pointing them at an episode."""

import ast
import ipaddress
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from hub.catalog import app_name
from hub.errors import BadInput, Skip
from hub.tasks.sources import parse

TEMPLATE = "__CUA_GYM_MOCK_APP_URL_TEMPLATE__"
SID = "__CUA_GYM_SID__"
_ANY_PLACEHOLDER = re.compile(r"__CUA_GYM_[A-Z0-9_]+?__")
_PLACEHOLDER = re.compile(r"(https?://)?__CUA_GYM_([A-Z0-9_]+?)_(URL|HOST)__")
_VARIABLE = re.compile(r"\bCUA_GYM_([A-Z0-9_]+?)_(?:URL|HOST)\b")
_HOSTED = re.compile(r"(https?://)?cua-gym-([a-z0-9-]+|\{[^{}\n]*\}|%s)\.xlang\.ai")

_BASE = r"https?://[\w.-]+(?::\d+)?"
_ROUTE = r"""/+(?:(?:post|go|state|upload)(?:\?|['"])|\?sid=)"""
_INLINE = re.compile(rf"({_BASE}(?:/[\w-]+)??)/+(?:post|go|state|upload)?\?sid=")
_PAGE = re.compile(rf"""({_BASE})(?:[/?][^\s'"]{{0,200}}?)?(?<=[?&])sid=""")
_LITERAL = re.compile(
    rf"""(?:(?<![\w-])(?P<name>[\w-]++)(?:['"]\s*:|\s*(?::\s*str\s*)?(?P<assigned>=))\s*"""
    rf"""(?:[\w.]+\(\s*['"]\w+['"],\s*)?)?f?['"](?P<base>{_BASE}(?:/[\w-]+)?)/?['"]"""
)


@dataclass(frozen=True, kw_only=True)
class Addresses:
    """How a task's scripts name their apps."""

    #: The apps that the scripts name outright.
    named: tuple[str, ...] = ()
    #: Hard-coded base URLs, and the app that each one stands for.
    hosts: dict[str, str] = field(default_factory=dict)
    #: For each file, the variable that each use of the URL template needs.
    template_variables: dict[str, tuple[str, ...]] = field(default_factory=dict)


def find_addresses(
    scripts: Mapping[str, str],
    declared: Iterable[str],
    known: Mapping[str, str],
    ports: Mapping[int, set[str]],
) -> Addresses:
    """`declared` are the apps that task.json names.

    `known` maps names and aliases to apps, and `ports` has the apps that are usual at each port.
    """
    text = "\n".join(scripts.values())
    written = [match[2] for match in _PLACEHOLDER.finditer(text)] + _VARIABLE.findall(text)
    written += [name for _, name in _HOSTED.findall(text) if name[0] not in "{%"]
    named = list(dict.fromkeys(known.get(app_name(name), app_name(name)) for name in written))
    for placeholder in _ANY_PLACEHOLDER.findall(text):
        if placeholder not in (TEMPLATE, SID) and not _PLACEHOLDER.fullmatch(placeholder):
            raise BadInput(f"{placeholder} is not a placeholder that can be filled")
    hosts = _assign_hosts(scripts, list(declared), named, known, ports)
    return Addresses(
        named=tuple(dict.fromkeys([*named, *hosts.values()])),
        hosts=hosts,
        template_variables={
            name: _template_variables(name, script)
            for name, script in scripts.items()
            if name.endswith(".py") and TEMPLATE in script
        },
    )


def builds_addresses(text: str) -> bool:
    """Whether the script puts an app's URL together as it runs."""
    return TEMPLATE in text or any(name[0] in "{%" for _, name in _HOSTED.findall(text))


def mentioned_apps(text: str, known: Mapping[str, str]) -> list[str]:
    """The apps whose names a script has as strings, and so may fill the template with."""
    names = map(app_name, re.findall(r"""['"]([a-z][a-z0-9_-]+)['"]""", text))
    return list(dict.fromkeys(known[name] for name in names if name in known))


def fill(text: str, addresses: Addresses, *, base: str, sid: str, file: str = "") -> str:
    """The text with every app's address under `base`, an episode's URL."""

    def url(app: str, *, scheme: object = True) -> str:
        return f"{base if scheme else base.partition('://')[2]}/{app}"

    if addresses.hosts:
        hosts = "|".join(map(re.escape, sorted(addresses.hosts, key=len, reverse=True)))
        text = re.sub(rf"(?:{hosts})(?![\w-]|[.:]\w)", lambda m: url(addresses.hosts[m[0]]), text)
    # A scheme written before a host is replaced too: a hub is rarely served over https.
    text = _PLACEHOLDER.sub(lambda m: url(app_name(m[2]), scheme=m[1] or m[3] == "URL"), text)
    text = _HOSTED.sub(lambda m: url(m[2], scheme=m[1]), text)
    variables = iter(addresses.template_variables.get(file, ()))
    text = re.sub(TEMPLATE, lambda _: url(f"{{{next(variables, 'mock_name')}}}"), text)
    return text.replace(SID, sid)


def _template_variables(name: str, script: str) -> tuple[str, ...]:
    """For each use of the template, `mock_name` or `name`: whichever is in scope there."""
    tree = parse(name, script)
    scopes = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda | ast.For | ast.DictComp | ast.ListComp)
    ]
    variables = []
    for match in re.finditer(TEMPLATE, script):
        line = script.count("\n", 0, match.start()) + 1
        around = [node for node in scopes if node.lineno <= line <= (node.end_lineno or line)]
        # ast.walk goes breadth first, so the innermost scope is the last.
        bound = (_bound_names(scope) for scope in [*reversed(around), tree])
        choices = (v for names in bound for v in ("mock_name", "name") if v in names)
        variables.append(next(choices, "mock_name"))
    return tuple(variables)


def _bound_names(scope: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(scope):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "format":
            names.update(keyword.arg or "" for keyword in node.keywords)
    return names


def _assign_hosts(
    scripts: Mapping[str, str],
    declared: list[str],
    named: list[str],
    known: Mapping[str, str],
    ports: Mapping[int, set[str]],
) -> dict[str, str]:
    found = {name: _hard_coded(script, known) for name, script in scripts.items()}
    hints: dict[str, set[str]] = defaultdict(set)
    for bases in found.values():
        for base, names in bases.items():
            hints[base] |= names | {urlsplit(base).path}
    expected = {*declared, *named}
    hosts = {}
    for base, names in hints.items():
        apps = {app for name in names if (app := _app_in(name, known))}
        if declared:
            apps &= expected
        if len(apps) == 1:
            hosts[base] = apps.pop()
    if len(expected) == 1 and all(len(bases) <= 1 for bases in found.values()):
        hosts = dict.fromkeys(hints, min(expected)) | hosts
    pages = (page for script in scripts.values() for page in _PAGE.findall(script))
    for origin in {*map(_origin, hints), *filter(_is_private, pages)} - {*map(_origin, hosts)}:
        port = origin.rpartition(":")[2]
        if port.isdecimal() and len(apps := ports.get(int(port), set()) & expected) == 1:
            hosts[origin] = apps.pop()
    unclear = [base for base in hints if base not in hosts and _origin(base) not in hosts]
    unclaimed = expected - {*named, *hosts.values()}
    if len(unclear) == len(unclaimed) == 1:
        return hosts | {unclear[0]: unclaimed.pop()}
    if unclear:
        raise Skip(f"hard-codes {' and '.join(unclear)}, and does not say for which app")
    return hosts


def _hard_coded(script: str, known: Mapping[str, str]) -> dict[str, set[str]]:
    """The literal URLs that a script uses as an app's, with the names that it gives them.

    URLs that are only data in a seed must stay as they are, since a reward may compare them.
    """
    has_no_other = not (_ANY_PLACEHOLDER.search(script) or _HOSTED.search(script))
    has_no_other = has_no_other and bool(re.search(_ROUTE, script))
    bases: dict[str, set[str]] = {base: set() for base in _INLINE.findall(script)}
    private: dict[str, set[str]] = {}
    # The search for a name is slow, so it is kept to the lines that can match.
    lines = "\n".join(line for line in script.split("\n") if "://" in line)
    for match in _LITERAL.finditer(lines):
        name, base = match["name"] or "", match["base"]
        use = rf"""\b{re.escape(name)}(?:\.rstrip\(.{{3}}\))?(?:\}}|\s*\+\s*f?['"])?{_ROUTE}"""
        called = match["assigned"] and re.search(use, script)
        if called or (_is_private(base) and app_name(name) in known):
            bases.setdefault(base, set()).add(name)
        elif _is_private(base) and has_no_other:
            private.setdefault(base, set()).add(name)
    return {base: names for base, names in (bases or private).items() if not _HOSTED.match(base)}


def _origin(base: str) -> str:
    return "/".join(base.split("/")[:3])


def _is_private(base: str) -> bool:
    host, _, port = urlsplit(base).netloc.partition(":")
    try:
        return bool(port) and not ipaddress.ip_address(host).is_global
    except ValueError:
        return bool(port) and (host == "localhost" or host.endswith(".internal"))


def _app_in(name: str, known: Mapping[str, str]) -> str | None:
    """The app that a name such as GOOGLE_DOCS_URL mentions."""
    words = "_" + re.sub(r"\W", "_", name.lower()) + "_"
    longest = max((alias for alias in known if f"_{alias}_" in words), key=len, default=None)
    return known[longest] if longest else None
