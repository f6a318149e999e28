"""The HTML view of a trace, and the parts that it shares with the pages that list traces."""

import json
import shutil
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any

from hub.tasks.reports.atif import as_atif
from hub.tasks.reports.estimates import is_solved
from hub.tasks.reports.steps_view import steps_view
from hub.tasks.reports.trace import Trace

_STYLE = Path(__file__).with_name("views.css").read_text(encoding="utf-8")
_LONGEST_VALUE = 2000


def write_trace(trace: Trace, folder: Path) -> None:
    """Replace the folder with trace.json, the screenshots, trajectory.json and index.html."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, picture in trace.files().items():
        (folder / name).write_bytes(picture)
    record = trace.as_json()
    (folder / "trace.json").write_text(json.dumps(record) + "\n", encoding="utf-8")
    (folder / "trajectory.json").write_text(json.dumps(as_atif(record)) + "\n", encoding="utf-8")
    write_page(folder, trace.task, _link_back(folder) + _trace_body(record))


def write_page(folder: Path, title: str, body: str) -> Path:
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
<h1>{escape(title)}</h1>
{body}
</html>
"""
    path = folder / "index.html"
    path.write_text(page, encoding="utf-8", errors="replace")
    return path


def table(heads: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "") -> str:
    """The cells are HTML."""
    head = "".join(f"<th>{name}</th>" for name in heads)
    body = "\n".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<table class="{kind}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def badge(kind: str, text: str | None = None) -> str:
    return f'<span class="badge {kind}">{escape(text or kind)}</span>'


def outcome_badge(status: str, reward: float | None) -> str:
    """Only a full reward is green."""
    if reward is None:
        return badge(status)
    return badge(_grade(reward) if status == "scored" else status, f"{status} {reward:g}")


def _grade(reward: float) -> str:
    return "solved" if is_solved(reward) else "partial" if reward else "zero"


def _link_back(folder: Path) -> str:
    """A run's page is two folders up, and a verification's three. An engine's traces have none."""
    for page in ("../../index.html", "../../../index.html"):
        if (folder / page).exists():
            return f'<nav><a href="{page}">← All traces</a></nav>'
    return ""


def _trace_body(trace: dict[str, Any]) -> str:
    outcome = outcome_badge(trace["status"], trace["reward"])
    parts = [f"<p>{outcome} · agent {escape(trace['agent'])}</p>"]
    if trace["reason"]:
        parts.append(f'<p class="reason">{escape(trace["reason"])}</p>')
    if trace["instruction"]:
        parts.append(f"<blockquote>{escape(trace['instruction'])}</blockquote>")
    if trace.get("answer"):
        parts.append(f"<h2>Answer</h2><blockquote>{escape(trace['answer'])}</blockquote>")
    if checks := trace.get("checks"):
        rows = [(escape(name), badge(_grade(got), f"{got:g}")) for name, got in checks.items()]
        parts.append(f"<h2>Checks</h2>{table(('Check', 'Score'), rows)}")
    if trace["steps"]:
        parts.append(f"<h2>Steps</h2>{steps_view(trace)}")
    for session in trace["changes"]:
        diff = [
            (f"<code>{escape(path)}</code>", _value(sides, "old"), _value(sides, "new"))
            for path, sides in session["diff"].items()
        ]
        parts.append(f"<h2>Changes in {escape(session['app'])}</h2>")
        parts.append(table(("Path", "Before", "After"), diff, "diff") if diff else "<p>None.</p>")
    if trace["events"]:
        events = [[escape(e[key]) for key in ("kind", "app", "detail")] for e in trace["events"]]
        parts.append(f"<h2>Audit events</h2>{table(('Kind', 'App', 'Detail'), events)}")
    if trace["page_errors"]:
        errors = escape("\n".join(trace["page_errors"]))
        parts.append(f'<h2>Errors in the page</h2><pre class="stderr">{errors}</pre>')
    if trace["scripts"]:
        parts.append(f"<h2>Scripts</h2>{''.join(map(_script, trace['scripts']))}")
    return "\n".join(parts)


def _value(sides: dict[str, Any], side: str) -> str:
    if side not in sides:
        return "<small>absent</small>"
    text = json.dumps(sides[side], ensure_ascii=False)
    more = "… (the rest is in trace.json)" if len(text) > _LONGEST_VALUE else ""
    return f'<code class="{side}">{escape(text[:_LONGEST_VALUE])}{more}</code>'


def _script(script: dict[str, Any]) -> str:
    output = "".join(
        f'<pre class="{stream}">{escape(script[stream].strip())}</pre>'
        for stream in ("stdout", "stderr")
        if script[stream].strip()
    )
    facts = f"exit code {script['code']}, {script['seconds']:.2f} s"
    facts += "" if output else ", no output"
    return f"<h3>{escape(script['name'])} <small>{facts}</small></h3>{output}"
