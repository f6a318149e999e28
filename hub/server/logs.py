"""Log lines as text or JSON. Secrets are removed here, so no caller has to remember to."""

import json
import logging
import re
import sys
from datetime import UTC, datetime
from urllib.parse import parse_qs, unquote, urlsplit

from hub.settings import Settings

HIDDEN = "[hidden]"

# Each pattern keeps its first group and hides the rest of the match.
_SECRET_SHAPES = (
    re.compile(r"((?:/|%2f)_hub(?:/|%2f)+e(?:/|%2f)+[hp]-[^-/\s]*-)[\w-]+", re.IGNORECASE),
    re.compile(r"((?:token|password|cua_mock_session)=)[^&;\s\"']+", re.IGNORECASE),
    re.compile(r"(Bearer )[\w.~+/=-]{8,}"),
    re.compile(r"(://[^/:@\s]*:)[^/\s]*(?=@)"),
)
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_PLAIN_VALUE = re.compile(r"[\w.:/@+-]+")

_secrets: set[str] = set()


def hide(secret: str | None) -> None:
    """Keep `secret` out of every later log line."""
    if secret:
        _secrets.add(secret)


def redact(text: str) -> str:
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    for shape in _SECRET_SHAPES:
        text = shape.sub(rf"\g<1>{HIDDEN}", text)
    return text


def configure(settings: Settings) -> None:
    """Send the hub's and uvicorn's logs to standard error. Give uvicorn `log_config=None`."""
    hide(settings.admin_token)
    if settings.store:
        _hide_password(settings.store)
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonFormatter() if settings.log_format == "json" else _TextFormatter())
    levels = {"hub": logging.INFO, "uvicorn": logging.WARNING, "asyncio": logging.WARNING}
    for name, level in levels.items():
        logger = logging.getLogger(name)
        logger.handlers = [handler]
        logger.setLevel(level)
        logger.propagate = False


def _hide_password(store: str) -> None:
    try:
        url = urlsplit(store)
    except ValueError:
        hide(store)
        return
    for password in [url.password or "", *parse_qs(url.query).get("password", [])]:
        hide(password)
        hide(unquote(password))


class _JsonFormatter(logging.Formatter):
    def entry(self, record: logging.LogRecord) -> dict[str, object]:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": redact(record.getMessage().strip()),
        }
        for name, value in getattr(record, "fields", {}).items():
            is_scalar = value is None or isinstance(value, int | float)
            entry.setdefault(name, value if is_scalar else redact(str(value)))
        if record.exc_info:
            entry["traceback"] = redact(self.formatException(record.exc_info))
        return entry

    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(self.entry(record))


class _TextFormatter(_JsonFormatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = self.entry(record)
        traceback = str(entry.pop("traceback", ""))
        words = [str(entry.pop(name)) for name in ("time", "level", "message")]
        for name, value in entry.items():
            is_plain = isinstance(value, str) and _PLAIN_VALUE.fullmatch(value)
            words.append(f"{name}={value if is_plain else json.dumps(value, ensure_ascii=False)}")
        # Escaped and indented, so that text from a request cannot pass for a line of its own.
        lines = [" ".join(words), *(f"  {line}" for line in traceback.splitlines())]
        return "\n".join(_CONTROL.sub(lambda match: ascii(match[0])[1:-1], line) for line in lines)
