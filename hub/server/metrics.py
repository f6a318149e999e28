"""Prometheus metrics, summed over the workers of one hub."""

import contextlib
import threading
import time
import uuid
from collections.abc import Iterable
from pathlib import Path

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    Metric,
    ProcessCollector,
    generate_latest,
    write_to_textfile,
)
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.samples import Sample

from hub.server.process import workers

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0)
_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_SHARE_INTERVAL = 1.0


class Metrics:
    """Labels are route and event names, never text from a request: that may hold a secret.

    In a worker, create it after the fork. Workers share their counts in text files, because the
    library's own way is mapped files, which end a process when the disk is full.
    """

    def __init__(self, kinds: Iterable[str] = ()) -> None:
        """An alert on an increase misses a counter's first event, unless `kinds` starts it at 0."""
        self._registry = registry = CollectorRegistry()
        self._requests = Counter(
            "cua_hub_requests", "Answers", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "cua_hub_request_seconds",
            "Time to answer",
            ["route"],
            buckets=BUCKETS,
            registry=registry,
        )
        self._events = Counter(
            "cua_hub_events", "Audit events and flags", ["kind"], registry=registry
        )
        self._cpu = Counter("cua_hub_cpu_seconds", "CPU time of all workers", registry=registry)
        self._cpu_counted = 0.0
        for kind in kinds:
            self._events.labels(kind)
        # Looking up labels costs more than counting does.
        self._series: dict[tuple[str, int], tuple[Counter, Histogram]] = {}

        self._sharing = threading.Lock()
        folder = workers.shared_folder()
        self._file = folder / f"{uuid.uuid4().hex}.metrics" if folder else None
        if self._file:
            threading.Thread(target=self._keep_sharing, args=[self._file], daemon=True).start()

    def observe(self, route: str, status: int, seconds: float) -> None:
        if (series := self._series.get((route, status))) is None:
            series = self._requests.labels(route, status), self._seconds.labels(route)
            self._series[route, status] = series
        series[0].inc()
        series[1].observe(seconds)

    def event(self, kind: str) -> None:
        self._events.labels(kind).inc()

    def render(self) -> tuple[bytes, str]:
        return generate_latest(self), _CONTENT_TYPE

    def collect(self) -> list[Metric]:
        if self._file is None:
            self._count_cpu()
            return [*_summed(self._registry.collect()), *ProcessCollector(registry=None).collect()]
        # Shared first, so that no counter falls when another worker answers the next scrape.
        # A dead worker's file stays for the same reason.
        self._share(self._file)
        texts = (file.read_text() for file in self._file.parent.glob("*.metrics"))
        return _summed(family for text in texts for family in text_string_to_metric_families(text))

    def _count_cpu(self) -> None:
        before, self._cpu_counted = self._cpu_counted, time.process_time()
        self._cpu.inc(self._cpu_counted - before)

    def _share(self, file: Path) -> None:
        # A full disk leaves the last totals in place.
        with self._sharing, contextlib.suppress(OSError):
            self._count_cpu()
            write_to_textfile(str(file), self._registry)

    def _keep_sharing(self, file: Path) -> None:
        while True:
            time.sleep(_SHARE_INTERVAL)
            self._share(file)


def _summed(families: Iterable[Metric]) -> list[Metric]:
    """One family of each name, less the times at which its series were created."""
    found: dict[str, Metric] = {}
    sums: dict[tuple[str, str, tuple[tuple[str, str], ...]], float] = {}
    for family in families:
        for sample in family.samples:
            if not sample.name.endswith("_created"):
                found.setdefault(
                    family.name, Metric(family.name, family.documentation, family.type)
                )
                key = (family.name, sample.name, tuple(sorted(sample.labels.items())))
                sums[key] = sums.get(key, 0) + sample.value
    for (family_name, name, labels), value in sums.items():
        found[family_name].samples.append(Sample(name, dict(labels), value))
    return list(found.values())
