"""One server for the mock web apps of CUA-Gym-Hub and their state API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hub.errors import HubError
from hub.settings import Settings

if TYPE_CHECKING:
    from hub.client import AsyncHubClient, HubClient
    from hub.server.app import create_app

__all__ = ["AsyncHubClient", "HubClient", "HubError", "Settings", "create_app"]

# Loaded on first use: the server does not pay for the client's imports, nor the reverse.
_LAZY = {"AsyncHubClient": "hub.client", "HubClient": "hub.client", "create_app": "hub.server.app"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'hub' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
