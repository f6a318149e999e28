"""Figures as Markdown tables, printed as they come."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median

import click

from benchmarks.throughput import Tally

COMPARISON = (
    *("Measure", "State", "Rounds", "Hub /s", "Other /s", "Ratio (range)"),
    *("p99 ms, hub / other", "CPU ms each, hub / other", "Errors, hub / other"),
)


def p99(latencies: Sequence[float]) -> float:
    """In milliseconds, by nearest rank."""
    return 1000 * sorted(latencies)[math.ceil(0.99 * len(latencies)) - 1] if latencies else math.nan


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def print_heading(*names: str) -> list[str]:
    """Like the other `print_` functions, it returns what it printed."""
    print()
    lines = [print_row(*names), "|" + "---|" * len(names)]
    print(lines[1])
    return lines


def print_row(*cells: str) -> str:
    print(row := f"| {' | '.join(cells)} |", flush=True)
    return row


def write_into(page: Path, blocks: Mapping[str, list[str]]) -> None:
    """Replace what follows each `<!-- generated: NAME -->`, up to its `<!-- end -->`."""
    text = page.read_text(encoding="utf-8")
    for name, lines in blocks.items():
        before, start, rest = text.partition(f"<!-- generated: {name} -->")
        _, end, after = rest.partition("<!-- end -->")
        if not end:
            raise click.ClickException(f"{page} has no generated block named {name}")
        text = "\n".join([before + start, "", *lines, "", end + after])
    page.write_text(text, encoding="utf-8")


def print_comparison(measure: str, state: str, hub: list[Tally], other: list[Tally]) -> str:
    """Medians over the rounds. A ratio compares two rounds that ran one after the other."""
    ratios = [_rate(a) / _rate(b) for a, b in zip(hub, other, strict=False) if b.done]
    spread = f"{median(ratios):.1f}× ({min(ratios):.1f}–{max(ratios):.1f})" if ratios else "–"
    rates, tails, costs, errors = zip(_summary(hub), _summary(other), strict=True)
    pairs = [" / ".join(pair) for pair in (tails, costs, errors)]
    return print_row(measure, state, str(len(hub)), *rates, spread, *pairs)


def _rate(tally: Tally) -> float:
    return tally.done / tally.seconds


def _summary(rounds: list[Tally]) -> tuple[str, str, str, str]:
    if not rounds:
        return "–", "–", "–", "–"
    costs = [1000 * one.cpu_seconds / one.done for one in rounds if one.done and one.cpu_seconds]
    return (
        figure(median(map(_rate, rounds))),
        figure(median(p99(one.latencies) for one in rounds)),
        figure(median(costs)) if costs else "–",
        str(sum(len(one.errors) for one in rounds)),
    )
