"""The hub works with the lowest version of each library that pyproject.toml allows."""

import os
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.install.test_install import ROOT, run

pytestmark = [
    pytest.mark.slow,
    pytest.mark.timeout(900),
    pytest.mark.skipif(sys.version_info >= (3, 13), reason="old releases lack its wheels"),
]

TESTS = [
    "tests/cli",
    "tests/client/test_sessions.py",
    "tests/faults/test_limits.py",
    "tests/faults/test_redis_trouble.py",
    "tests/faults/test_upgrades.py",
    "tests/faults/test_workers.py",
    "tests/server",
    "tests/state",
    "tests/tooling/test_placeholders.py",
    "tests/tooling/test_schema.py",
]


def lowest_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = [*project["dependencies"], *project["optional-dependencies"]["redis"]]
    return {
        requirement.name: bound.version
        for requirement in map(Requirement, lines)
        for bound in requirement.specifier
        if bound.operator == ">="
    }


def test_the_commands_and_the_server_work_with_the_lowest_versions(tmp_path):
    pins = [f"{name}=={version}" for name, version in lowest_versions().items()]
    pins.append("httpx")  # For the test client of an older Starlette.
    run(sys.executable, "-m", "pip", "install", "--target", old := tmp_path / "old", *pins)
    # They hide this environment's copies, from the tests and from the hubs that those start.
    options = {"env": os.environ | {"PYTHONPATH": str(old)}, "cwd": ROOT}
    assert str(old) in run(sys.executable, "-c", "import click; print(click)", **options)
    assert "serve" in run(sys.executable, "-m", "hub", "--help", **options)
    flags = ["-W", "ignore::DeprecationWarning", f"--basetemp={tmp_path / 'temp'}"]
    # The installed platformdirs names a plugin that its lowest version lacks.
    flags += ["-p", "no:platformdirs"]
    run(sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *flags, *TESTS, **options)
