"""The README's example works from a fresh clone, from a wheel and from a git URL, with no Node."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hub.launch import find_hub
from tests.store.redis_server import wait_until

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text()
README_URL = "http://127.0.0.1:8700"

pytestmark = pytest.mark.timeout(600)


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def no_node(tmp_path_factory):
    """An environment whose PATH has what the system has, but for Node."""
    folder = tmp_path_factory.mktemp("bin")
    for program in (shutil.which(name) for name in ("git", "sh", "uname", "ps")):
        if program:
            (folder / Path(program).name).symlink_to(program)
    kept = {name: value for name, value in os.environ.items() if not name.startswith("CUA_")}
    return kept | {"PATH": str(folder), "PIP_NO_COMPILE": "1"}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The files of this checkout that git does not ignore, committed."""
    folder = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def follow_the_readme(url, page):
    inject, read = re.findall(r"```sh\n(curl .*?)```", README.replace(README_URL, url), re.DOTALL)
    assert json.loads(run("sh", "-c", inject))["success"]
    page.goto(re.search(r"Open <(.*?)>", README)[1].replace(README_URL, url))
    page.get_by_text("Plan.txt").hover()
    page.get_by_role("button", name="Star Plan.txt").click()
    shown = re.search(r"```json\n(.*?)```", README, re.DOTALL)[1]
    assert json.loads(run("sh", "-c", read))["state_diff"] == json.loads(shown)


def test_one_command_starts_a_fresh_clone(repository, no_node, page, tmp_path):
    run("git", "clone", repository, clone := tmp_path / "a clone")
    deploy = (sys.executable, "deploy-all.py")
    printed = run(*deploy, "--no-attach", "--port", "0", cwd=clone, env=no_node)
    try:
        url, _ = find_hub(clone / ".mock-states")
        assert f"{url}/drive/" in printed
        assert f"CUA_GYM_GMAIL_URL={url}/gmail\n" in (clone / ".env.cua-gym").read_text()
        follow_the_readme(url, page)
    finally:
        run(*deploy, "--stop", cwd=clone, env=no_node)
    assert find_hub(clone / ".mock-states") is None
    assert run("git", "status", "--porcelain", cwd=clone) == ""


@pytest.mark.parametrize("source", ["wheel", pytest.param("git URL", marks=pytest.mark.slow)])
@pytest.mark.slow
def test_an_installed_package_has_all_it_needs(
    repository, environment, no_node, page, tmp_path, source
):
    package = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(
            sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, repository, env=no_node
        )
        [package] = tmp_path.glob("*.whl")
    run(environment / "pip", "uninstall", "--yes", "cua-hub", env=no_node)
    run(environment / "pip", "install", package, env=no_node)
    program = environment / "cua-hub"
    assert "drive" in run(program, "schema", "drive", cwd=tmp_path, env=no_node)
    assert "tasks" in run(program, "--help", cwd=tmp_path, env=no_node)
    with subprocess.Popen([program, "serve", "--port", "0"], cwd=tmp_path, env=no_node) as hub:
        try:
            wait_until(lambda: find_hub(tmp_path / ".mock-states"), "the hub has started")
            url, token = find_hub(tmp_path / ".mock-states")
            follow_the_readme(url, page)
            page.goto(f"{url}/_hub/?token={token}")
            page.wait_for_selector("text=Sessions")
        finally:
            hub.terminate()
