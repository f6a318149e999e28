"""The HTML report: a table of results, then each app's causes and screenshots."""

from html import escape
from pathlib import Path
from urllib.parse import quote

from hub.contract.results import CHECKS, CheckResult, ResultsByApp, having, summary

_STYLE = Path(__file__).with_name("report.css")


def write_report(results: ResultsByApp, folder: Path) -> Path:
    """Write `index.html` and the screenshots into the folder; returns the page's path."""
    (folder / "screenshots").mkdir(parents=True, exist_ok=True)
    # Apps that need attention come first.
    apps = sorted(results, key=lambda a: [not having(r, results[a]) for r in ("fail", "skip")])
    rows, sections = [], []
    for app in apps:
        anchor = _file_name(app)
        cells = "".join(
            f'<td><a class="{outcome.result}" href="#{anchor}" title="{escape(outcome.detail)}">'
            f"{outcome.result}</a></td>"
            for outcome in results[app].values()
        )
        rows.append(f'<tr><th scope="row"><a href="#{anchor}">{escape(app)}</a></th>{cells}</tr>')
        sections.append(_section(app, results[app], folder))
    heads = "".join(f'<th title="{escape(text)}">{check}</th>' for check, text in CHECKS.items())
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>cua-hub check</title>
<style>{_STYLE.read_text(encoding="utf-8")}</style>
<h1>cua-hub check</h1>
<p>{summary(results)}. A check that could not be exercised is a skip.</p>
<table class="overview">
<thead><tr><th>app</th>{heads}</tr></thead>
<tbody>{"".join(rows)}</tbody>
</table>
{"".join(sections)}
</html>
"""
    path = folder / "index.html"
    path.write_text(page, encoding="utf-8", errors="replace")
    return path


def _section(app: str, outcomes: dict[str, CheckResult], folder: Path) -> str:
    rows, figures = [], []
    for check, outcome in outcomes.items():
        badge = f'<span class="{outcome.result}">{outcome.result}</span>'
        rows.append(
            f"<tr><td>{badge}</td><th>{escape(CHECKS[check])}</th>"
            f"<td>{escape(outcome.detail)}</td></tr>"
        )
        if outcome.screenshot:
            file = f"screenshots/{_file_name(app)}.{check}.jpg"
            (folder / file).write_bytes(outcome.screenshot)
            figures.append(
                f'<figure><a href="{file}"><img src="{file}" loading="lazy" width="1440" '
                f'height="900" alt="The page at the end of {check}"></a>'
                f"<figcaption>{badge} {check}</figcaption></figure>"
            )
    return (
        f'<section id="{_file_name(app)}"><h2>{escape(app)}</h2><table>{"".join(rows)}</table>'
        f'<div class="screenshots">{"".join(figures)}</div></section>\n'
    )


def _file_name(app: str) -> str:
    """Safe as a file name, an id and a URL without further quoting."""
    return quote(app, safe="").replace("%", "-")
