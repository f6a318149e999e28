"""The `cua_hub` fixture, which pytest finds once the package is installed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from hub.client import HubClient


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("cua_hub_args", "flags for the `cua-hub serve` behind cua_hub", type="args")


@pytest.fixture(scope="session")
def cua_hub(
    pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[HubClient]:
    """A `HubClient` for a private hub, on a free port and with a temporary state folder."""
    # Imported here, because pytest loads this module in every project of the environment.
    from hub.client import HubClient
    from hub.launch import launch_hub

    flags, folder = pytestconfig.getini("cua_hub_args"), tmp_path_factory.mktemp("cua-hub")
    with (
        launch_hub(*flags, state_dir=folder, cwd=pytestconfig.rootpath) as running,
        HubClient(running.url, running.token) as client,
    ):
        yield client
