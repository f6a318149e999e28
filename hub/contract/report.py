"""The HTML report: a table of results, then each app's causes and screenshots."""

from pathlib import Path
from urllib.parse import quote

from hub.contract.results import CHECKS, ResultsByApp, having, summary
from hub.pages import write_page


def write_report(results: ResultsByApp, folder: Path) -> Path:
    """Write `index.html` and the screenshots into the folder; returns the page's path."""
    (folder / "screenshots").mkdir(parents=True, exist_ok=True)
    # Apps that need attention come first.
    apps = sorted(results, key=lambda a: [not having(r, results[a]) for r in ("fail", "skip")])
    names = {app: _file_name(app) for app in apps}
    for app, name in names.items():
        for check, found in results[app].items():
            if found.screenshot:
                (folder / f"screenshots/{name}.{check}.jpg").write_bytes(found.screenshot)
    return write_page(
        folder, "check.html", results=results, names=names, checks=CHECKS, summary=summary(results)
    )


def _file_name(app: str) -> str:
    """Safe as a file name, an id and a URL without further quoting."""
    return quote(app, safe="").replace("%", "-")
