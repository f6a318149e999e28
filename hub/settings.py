"""Everything about a hub that its operator can choose."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, get_args
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from hub.errors import BadInput

MIB = 1024 * 1024

Compat = Literal["standard", "legacy"]
Baseline = Literal["settled", "injected"]
Outside = Literal["block", "allow"]
LogFormat = Literal["text", "json"]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field is a flag of `cua-hub serve`; docs/settings.md describes them."""

    apps: tuple[Path, ...] = ()
    catalog: tuple[Path, ...] = ()
    stand_in: tuple[str, ...] = ()
    allow_logic: bool = False

    host: str = "127.0.0.1"
    port: int = 8700
    public_url: str | None = None
    domain: str | None = None
    allow_host: tuple[str, ...] = ()
    app_ports: int | None = None
    port_map: Path | None = None

    compat: Compat = "standard"
    baseline: Baseline = "settled"
    outside: Outside = "block"
    clock: str | None = None
    timezone: str | None = None
    seed: int | None = None

    state_dir: Path = Path(".mock-states")
    store: str | None = field(default=None, repr=False)
    workers: int = 1
    fsync: bool = False
    ttl: float = 7 * 24 * 3600
    cache_bytes: int = 128 * MIB
    history_bytes: int = 4 * MIB

    max_body: int = 64 * MIB
    max_upload: int = 256 * MIB
    max_depth: int = 200
    max_sid: int = 200
    read_timeout: float = 10

    admin_token: str | None = field(default=None, repr=False)
    hardened: bool = False
    legacy_compat: bool = True
    log_format: LogFormat = "text"

    def __post_init__(self) -> None:
        for name in ("apps", "catalog"):
            paths = getattr(self, name)
            paths = [paths] if isinstance(paths, str | Path) else paths
            object.__setattr__(self, name, tuple(Path(path) for path in paths))
        for name in ("stand_in", "allow_host"):
            given = getattr(self, name)
            words = " ".join([given] if isinstance(given, str) else given).replace(",", " ")
            object.__setattr__(self, name, tuple(words.split()))
        object.__setattr__(self, "state_dir", Path(self.state_dir))
        choices = {
            "compat": Compat,
            "baseline": Baseline,
            "outside": Outside,
            "log_format": LogFormat,
        }
        for name, kind in choices.items():
            if (value := getattr(self, name)) not in get_args(kind):
                raise BadInput(f"{name} is {value!r}: use {' or '.join(get_args(kind))}")
        clock_start(self.clock, self.timezone)
        if self.public_url is not None:
            url = urlsplit(self.public_url)
            if url.scheme not in ("http", "https") or not url.netloc or url.query or url.fragment:
                raise BadInput(
                    f"the public URL is {self.public_url!r}: write it like https://example.org/hub"
                )
        if self.domain is not None and not re.fullmatch(
            r"[\w-]+(\.[\w-]+)*", self.domain, re.ASCII
        ):
            raise BadInput(f"the domain is {self.domain!r}: write it like apps.example.org")
        for host in self.allow_host:
            if not re.fullmatch(r"\*|(\*\.)?[\w-]+(\.[\w-]+)*\.?", host, re.ASCII):
                raise BadInput(
                    f"--allow-host is {host!r}: write a name alone, like hub.example.org or "
                    "*.example.org"
                )
        if self.admin_token and not re.fullmatch(r"[!-~]+", self.admin_token):
            raise BadInput("the admin token must be printable ASCII with no spaces")
        if self.workers > 1 and self.store is None:
            raise BadInput("several workers cannot share a state folder: add --store redis://…")


def clock_start(clock: str | None, timezone: str | None) -> float | None:
    """Where a fixed clock starts, in Unix seconds. A time with no offset is in `timezone`."""
    try:
        zone = UTC if timezone is None else ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise BadInput(f"unknown timezone {timezone!r}: use a name like Asia/Shanghai") from None
    if clock is None:
        return None
    try:
        moment = datetime.fromisoformat(clock)
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()
    except (ValueError, OverflowError):
        raise BadInput(f"the clock is {clock!r}: write it like 2026-03-02T09:00:00Z") from None


def hour_start(clock: str, timezone: str | None) -> int:
    """When the hour of a fixed clock began in `timezone`, in Unix seconds."""
    start = clock_start(clock, timezone) or 0
    offset = ZoneInfo(timezone or "UTC").utcoffset(
        datetime.fromisoformat(clock).replace(tzinfo=None)
    )
    return int(start - (start + (offset.total_seconds() if offset else 0)) % 3600)
