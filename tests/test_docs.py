"""A setting, command, action, flag or catalog field that the docs lack fails here."""

import dataclasses
import re
from pathlib import Path

import pytest

from hub.catalog import App
from hub.cli import COMMANDS
from hub.cli.options import OPTIONS, flag_of
from hub.server.routes import ROUTES
from hub.sessions.pages import REASONS
from hub.settings import Settings
from hub.state.actions import ACTIONS
from hub.state.report import DIFF_KINDS

ROOT = Path(__file__).parents[1]
PAGES = [
    *(ROOT / name for name in ("README.md", "CHANGELOG.md", "CONTRIBUTING.md")),
    *sorted(ROOT.glob("docs/*.md")),
    *ROOT.glob("examples/*.md"),
]


def text_of(name):
    return (ROOT / "docs" / name).read_text()


def test_every_setting_is_a_flag():
    assert {field.name for field in dataclasses.fields(Settings)} == OPTIONS.keys()


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("settings.md", [flag_of(name) for name in OPTIONS]),
        ("settings.md", [f"cua-hub {name}" for name in COMMANDS]),
        ("api.md", [*ACTIONS, *DIFF_KINDS]),
        ("rewards.md", [*REASONS, "not_quiet"]),
        ("catalog.md", [name for name in App.__struct_fields__ if name != "name"]),
    ],
)
def test_a_page_names_all_of_its_subject(page, names):
    assert [n for n in names if not re.search(f"`{n}[` .]", text_of(page))] == []


def test_every_route_for_users_is_in_the_docs():
    docs = re.sub(r"<\w+>|\{\w+\}", "*", text_of("api.md") + text_of("episodes.md"))
    for_pages = ("/_hub/dashboard/{name}", "/favicon.ico", "/{path}")
    paths = {
        re.sub(r"\{\w+\}", "*", route.path)
        for route in ROUTES
        if route.path not in for_pages and not (route.scope == "app" and "/_hub/" in route.path)
    }
    assert {path for path in paths if path not in docs} == set()


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "x", page.read_text(), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, link
