"""A large set of tasks is read once, and what changes is read again."""

import shutil

import pytest

from hub.tasks.formats.cua_gym import bundle as bundles
from hub.tasks.formats.discover import open_tasks
from hub.tasks.formats.selection import Selection
from tests.tasks.kit import bundle
from tests.tasks.test_loading import archive


@pytest.fixture
def reads(cli, monkeypatch):
    """The names of the bundles that have been read, of a hundred."""
    names, load = [], bundles.load_bundle
    bundle(cli.tasks, "web")
    for number in range(99):
        bundle(cli.tasks, f"desktop-{number}", app_type="blender")
    monkeypatch.setattr(
        bundles, "load_bundle", lambda path, known: names.append(path.name) or load(path, known)
    )
    return names


def test_an_archive_is_read_once_until_it_or_its_copy_changes(cli, reads, listings, tmp_path):
    path = archive(tmp_path / "set.tar.zst", cli.tasks)
    first = cli.listed(path=path)
    assert cli.listed(path=path) == first
    assert cli.outcomes("golden", "--id", "web", path=path) == {"web": 1}
    assert len(reads) == 100

    (kept,) = listings.rglob("golden_patch.py")
    kept.unlink()
    assert cli.outcomes("golden", "--id", "web", path=path) == {"web": 1}

    with open_tasks(path, Selection(ids=("web",))) as (running,):
        bundle(cli.tasks, "web", instruction="Add two.")
        archive(path, cli.tasks)
        assert cli.listed(path=path)["web"]["instruction"] == "Add two."
        assert "Add one." in (running.folder / "task.json").read_text()
    next(listings.rglob(".index")).write_bytes(b"damaged")
    assert cli.listed(path=path)["web"]["instruction"] == "Add two."
    assert len(list(listings.rglob("reward.py"))) == 1


def test_in_a_folder_only_the_tasks_that_changed_are_read_again(cli, reads):
    cli.listed()
    reads.clear()
    bundle(cli.tasks, "web", instruction="Add two.")
    bundle(cli.tasks, "new")
    shutil.rmtree(cli.tasks / "desktop-0")
    found = cli.listed()
    assert reads == ["new", "web"]
    assert (found["web"]["instruction"], "desktop-0" in found) == ("Add two.", False)


def test_a_cache_that_cannot_be_written_or_trusted_is_done_without(cli, reads, listings, tmp_path):
    path = archive(tmp_path / "set.tar.zst", cli.tasks)
    listings.write_text("not a folder")
    assert len(cli.listed(path=path)) == 100
    listings.unlink()
    listings.mkdir()
    listings.chmod(0o777)
    assert len(cli.listed(path=path)) == 100
    assert not list(listings.iterdir())
