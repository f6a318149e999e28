"""A Mobile rollout, whose page starts with what the task's `seed` has stored."""

import json
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from hub.browser.tab import Tab
from hub.tasks.formats.cua_swe.mobile.project import MobileProject
from hub.tasks.formats.cua_swe.stage import RepairSetup, RepairStage

if TYPE_CHECKING:
    from hub.browser.window import Window

#: An address of the app's origin at which none of its code runs.
_EMPTY_PAGE = "/.cua-empty.txt"
_STORE = """localStorage.clear(); sessionStorage.clear();
for (const [key, value] of %s) localStorage.setItem(key, value)"""


class MobileSetup(RepairSetup):
    project: MobileProject

    def new_stage(self, repo: Path) -> "MobileStage":
        return MobileStage(self.project, repo)


class MobileStage(RepairStage):
    _project: MobileProject

    def __init__(self, project: MobileProject, repo: Path) -> None:
        super().__init__(project, repo)
        self._storage = project.first_storage

    async def check_pages(self, window: "Window") -> None:
        await self._show(window.tab, self._project.spec.url)

    async def _restart_app(self, copy: Path) -> None:
        """It is seeded again, since an app may store what it works out from its seed."""
        await super()._restart_app(copy)
        self._storage = await self._project.seed(self._servers, copy)

    async def _show(self, tab: Tab, url: str) -> None:
        """Always the start page, as in grading."""
        await tab.goto(urljoin(self._project.spec.url, _EMPTY_PAGE))
        await tab.evaluate(_STORE % json.dumps(self._storage))
        await super()._show(tab, self._project.spec.url)
