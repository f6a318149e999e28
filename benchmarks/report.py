"""Figures as Markdown tables, printed as they come."""

import math
from collections.abc import Sequence
from statistics import median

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


def print_heading(*names: str) -> None:
    print()
    print_row(*names)
    print("|" + "---|" * len(names))


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_comparison(measure: str, state: str, hub: list[Tally], other: list[Tally]) -> None:
    """Medians over the rounds. A ratio compares two rounds that ran one after the other."""
    ratios = [_rate(a) / _rate(b) for a, b in zip(hub, other, strict=False) if b.done]
    spread = f"{median(ratios):.1f}× ({min(ratios):.1f}–{max(ratios):.1f})" if ratios else "–"
    rates, tails, costs, errors = zip(_summary(hub), _summary(other), strict=True)
    pairs = [" / ".join(pair) for pair in (tails, costs, errors)]
    print_row(measure, state, str(len(hub)), *rates, spread, *pairs)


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
