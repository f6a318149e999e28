"""Prometheus metrics. A request only adds to plain numbers; a scrape does the formatting."""

import contextlib
import itertools
import threading
import time
import uuid
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from hub.server.process import workers

if TYPE_CHECKING:
    from prometheus_client import Metric

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0)
_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_SHARE_INTERVAL = 1.0


class _Totals(msgspec.Struct):
    #: Per route and status: the requests in each bucket, those beyond the last, and their seconds.
    requests: list[tuple[str, int, list[float]]]
    events: dict[str, int]
    cpu_seconds: float


class Metrics:
    """Labels are route and event names, never text from a request: that may hold a secret.

    In a worker, create it after the fork. A scrape then reports the sum of all workers.
    """

    def __init__(self) -> None:
        self._requests: dict[tuple[str, int], list[float]] = {}
        self._events: Counter[str] = Counter()
        self._sharing = threading.Lock()
        folder = workers.shared_folder()
        self._file = folder / f"{uuid.uuid4().hex}.metrics" if folder else None
        if self._file:
            threading.Thread(target=self._keep_sharing, args=[self._file], daemon=True).start()

    def observe(self, route: str, status: int, seconds: float) -> None:
        counts = self._requests.get((route, status))
        if counts is None:
            counts = self._requests[route, status] = [0.0] * (len(BUCKETS) + 2)
        counts[bisect_left(BUCKETS, seconds)] += 1
        counts[-1] += seconds

    def event(self, kind: str) -> None:
        self._events[kind] += 1

    def render(self) -> tuple[bytes, str]:
        # Imported late: most hubs are never scraped, and start-up time counts.
        from prometheus_client import generate_latest

        return generate_latest(self), _CONTENT_TYPE

    def collect(self) -> list["Metric"]:
        from prometheus_client import ProcessCollector

        if self._file is None:
            return [*_families([self._totals()]), *ProcessCollector(registry=None).collect()]
        # Shared first, so that no counter falls when another worker answers the next scrape.
        # A dead worker's file stays for the same reason.
        self._share(self._file)
        files = self._file.parent.glob("*.metrics")
        return list(_families([msgspec.json.decode(f.read_bytes(), type=_Totals) for f in files]))

    def _totals(self) -> _Totals:
        requests = [(*labels, counts.copy()) for labels, counts in self._requests.copy().items()]
        return _Totals(requests, dict(self._events), time.process_time())

    def _share(self, file: Path) -> None:
        # A full disk leaves the last totals in place.
        with self._sharing, contextlib.suppress(OSError):
            draft = file.with_suffix(".draft")
            draft.write_bytes(msgspec.json.encode(self._totals()))
            draft.replace(file)

    def _keep_sharing(self, file: Path) -> None:
        while True:
            time.sleep(_SHARE_INTERVAL)
            self._share(file)


def _families(processes: list[_Totals]) -> Iterator["Metric"]:
    from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily

    answers: dict[tuple[str, int], float] = {}
    timings: dict[str, list[list[float]]] = {}
    kinds: Counter[str] = Counter()
    for totals in processes:
        kinds.update(totals.events)
        for route, status, counts in totals.requests:
            answers[route, status] = answers.get((route, status), 0) + sum(counts[:-1])
            timings.setdefault(route, []).append(counts)

    requests = CounterMetricFamily("cua_hub_requests", "Answers", labels=["route", "status"])
    for (route, status), count in sorted(answers.items()):
        requests.add_metric([route, str(status)], count)
    yield requests

    durations = HistogramMetricFamily("cua_hub_request_seconds", "Time to answer", labels=["route"])
    bounds = [*map(str, BUCKETS), "+Inf"]
    for route, rows in sorted(timings.items()):
        *counts, seconds = (sum(column) for column in zip(*rows, strict=True))
        cumulative = list(zip(bounds, itertools.accumulate(counts), strict=True))
        durations.add_metric([route], cumulative, seconds)
    yield durations

    events = CounterMetricFamily("cua_hub_events", "Audit events and flags", labels=["kind"])
    for kind, count in sorted(kinds.items()):
        events.add_metric([kind], count)
    yield events

    cpu_seconds = sum(totals.cpu_seconds for totals in processes)
    yield CounterMetricFamily("cua_hub_cpu_seconds", "CPU time of all workers", value=cpu_seconds)
