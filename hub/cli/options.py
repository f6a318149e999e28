"""The flag and the environment variable of each setting."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

import click

from hub.settings import Baseline, Compat, LogFormat, Outside, Settings

F = TypeVar("F", bound=Callable[..., Any])

# Only from click 8.4 on does it take a parameter.
if TYPE_CHECKING:
    _FloatType = click.ParamType[float]
else:
    _FloatType = click.ParamType


class _Setting(click.Option):
    """Reads its variable as env files and Kubernetes leave it."""

    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        for name in self.envvar or ():
            value = os.environ.get(name, "").strip()
            # Kubernetes gives every pod this for a Service that is named cua-hub.
            if value and not (name == "CUA_HUB_PORT" and value.startswith("tcp://")):
                return value
        return None


class _UserPath(click.Path):
    """No shell expands the `~` of a variable, or of `--apps=~/websites`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)


class _Quantity(_FloatType):
    """A number with an optional unit."""

    def __init__(self, name: str, units: dict[str, int], example: str, *, whole: bool) -> None:
        self.name, self._units, self._example, self._whole = name, units, example, whole

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        match = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?) ?([a-z]*)", str(value).strip().lower())
        if not match or match[2] not in self._units:
            self.fail(f"{value!r} is not a {self.name}: write it like {self._example}", param, ctx)
        amount = float(match[1]) * self._units[match[2]]
        return int(amount) if self._whole else amount


_BYTE_UNITS = {
    letter + ending: 1024**power
    for power, letter in enumerate(("", "k", "m", "g"))
    for ending in ("", "b", "ib")
}
SIZE = _Quantity("size", _BYTE_UNITS, "4096 or 64MiB", whole=True)
_TIME_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
DURATION = _Quantity("duration", _TIME_UNITS, "90, 30m or 7d", whole=False)
_PATH = _UserPath(path_type=Path)
_COUNT = click.IntRange(1)

#: By setting: its type, and its help.
OPTIONS: dict[str, tuple[Any, str]] = {
    "apps": (_PATH, "Mount the built bundles PATH/*/dist."),
    "catalog": (_PATH, "A TOML file that adds to the catalog."),
    "stand_in": (str, "Serve the built-in app even if this one renders; or all, or none."),
    "allow_logic": (bool, "Run the logic.py of mounted apps."),
    "host": (str, "The address to listen on."),
    "port": (click.IntRange(0, 65535), "The port to listen on; 0 takes a free one."),
    "public_url": (str, "The hub's URL behind a proxy."),
    "domain": (str, "Also serve each app at <app>.DOMAIN."),
    "allow_host": (str, "Also answer to this host name."),
    "app_ports": (click.IntRange(1, 65535), "Also give each app a port, from this one up."),
    "port_map": (_PATH, "A file of apps and their ports."),
    "compat": (click.Choice(get_args(Compat)), "legacy answers as each app's own server does."),
    "baseline": (click.Choice(get_args(Baseline)), "injected turns settling off."),
    "outside": (click.Choice(get_args(Outside)), "Whether pages reach outside hosts."),
    "clock": (str, "Start each page's clock at this ISO time."),
    "timezone": (str, "Give pages this timezone."),
    "seed": (int, "Seed the pages' random values."),
    "state_dir": (_PATH, "Where sessions are kept."),
    "store": (str, "Keep sessions at this redis:// URL instead."),
    "workers": (_COUNT, "Processes to run; more than one needs --store."),
    "fsync": (bool, "Answer a write only once it is on the disk."),
    "ttl": (DURATION, "Remove sessions that are idle for this long; 0 keeps them."),
    "cache_bytes": (SIZE, "Memory for recent sessions and diffs."),
    "history_bytes": (SIZE, "History to keep for each session."),
    "max_body": (SIZE, "The largest request body."),
    "max_upload": (SIZE, "The largest upload."),
    "max_depth": (click.IntRange(1, 250), "The deepest nesting in a state."),
    "max_sid": (_COUNT, "The longest sid, in characters."),
    "read_timeout": (DURATION, "How long a request may stall."),
    "admin_token": (str, "The token for admin routes; by default, a generated one."),
    "hardened": (bool, "Make the sessions that an admin sets private."),
    "legacy_compat": (bool, "When hardened, let calls with no token reach ordinary sessions."),
    "log_format": (click.Choice(get_args(LogFormat)), "How log lines are written."),
}
_UPSTREAM_VARIABLES = ("admin_token", "hardened", "legacy_compat")


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def settings_options(*names: str) -> Callable[[F], F]:
    """Give a command the flags of these settings; with no names, of all."""

    def decorate(command: F) -> F:
        for name in reversed(names or tuple(OPTIONS)):
            kind, text = OPTIONS[name]
            default, flag = getattr(Settings, name), flag_of(name)
            prefixes = ("CUA_GYM_", "CUA_HUB_") if name in _UPSTREAM_VARIABLES else ("CUA_HUB_",)
            command = click.option(
                f"{flag}/--no-{flag[2:]}" if kind is bool else flag,
                name,
                cls=_Setting,
                type=kind,
                default=default,
                multiple=isinstance(default, tuple),
                envvar=[prefix + name.upper() for prefix in prefixes],
                show_default=default not in (None, ()),
                help=text,
            )(command)
        return command

    return decorate


def as_flags(**settings: Any) -> list[str]:
    """The flags that give a hub in a subprocess these settings."""
    flags = []
    for name, value in settings.items():
        if isinstance(value, bool):
            flags.append(flag_of(name if value else f"no_{name}"))
        elif value is not None:
            values = value if isinstance(value, tuple | list) else [value]
            flags += [f"{flag_of(name)}={each}" for each in values]
    return flags
