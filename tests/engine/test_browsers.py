"""Several Chromiums, and how many of them and of rollouts suit a machine."""

import os
import signal
import sys

import pytest

from hub.errors import BadInput
from hub.tasks import Engine
from hub.tasks.sizing import Machine
from tests.engine.kit import Desk, machinery, renderers

GIB = 1 << 30


def started(engine, count):
    return [Desk(engine, each) for each in engine.run(engine.engine.group("desk", count))]


def scores(desk):
    desk.click(0)
    return desk.finish().reward


def test_a_stuck_or_dead_chromium_holds_up_only_its_own_rollouts(new_engine):
    engine = new_engine(browsers=2, page_timeout=600)
    held, free, other = started(engine, 3)
    stuck, sound = machinery(engine).browsers.running
    assert [desk.rollout.window.browser for desk in (held, free, other)] == [stuck, sound, stuck]
    assert scores(other) == 1
    os.killpg(stuck.pid, signal.SIGSTOP)
    later = started(engine, 2)
    assert {desk.rollout.window.browser for desk in later} == {sound}
    assert scores(later[0]) == 1
    os.killpg(stuck.pid, signal.SIGKILL)
    assert (scores(held), scores(free), scores(later[1])) == (None, 1, 1)


@pytest.mark.slow
def test_a_chromium_that_stays_stuck_is_replaced(new_engine):
    engine = new_engine(browsers=1, page_timeout=8)
    (held,) = started(engine, 1)
    os.killpg(held.rollout.window.browser.pid, signal.SIGSTOP)
    (later,) = started(engine, 1)
    assert (scores(held), scores(later)) == (None, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="batch scheduling is Linux's")
def test_renderers_are_scheduled_as_batch_work(open_desk):
    found = renderers(open_desk().rollout.window.browser)
    assert {os.sched_getscheduler(each.pid) for each in found} == {os.SCHED_BATCH}
    assert os.sched_getscheduler(0) != os.SCHED_BATCH


def test_no_browsers_is_refused(tasks):
    with pytest.raises(BadInput, match="browsers is 0"):
        Engine(tasks, browsers=0)


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        (
            "0::/pod/box",
            {"pod/box/cpu.max": "max 100000", "pod/cpu.max": "50000 100000"}
            | {"pod/box/memory.max": GIB, "pod/box/memory.high": "max", "pod/memory.max": 2 * GIB},
        ),
        ("0::/", {"cpu.max": "25000 50000", "memory.max": "max", "memory.high": GIB}),
        (
            "4:memory:/docker/unseen\n1:cpu,cpuacct:/job\n0::/",
            {"cpu/job/cpu.cfs_quota_us": 50000, "cpu/job/cpu.cfs_period_us": 100000}
            | {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}
            | {"memory/memory.limit_in_bytes": GIB},
        ),
    ],
)
def test_a_containers_limits_are_the_machine(tmp_path, groups, files):
    assert Machine.here(tmp_path).memory > GIB
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (texts | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert Machine.here(tmp_path) == Machine(0.5, GIB)


@pytest.mark.parametrize(
    ("cores", "memory", "sizes"),
    [(2, 24, (16, 2, 1)), (96, 700, (256, 96, 24)), (96, 2, (11, 11, 4)), (0.5, 0.25, (1, 1, 1))],
)
def test_the_defaults_follow_cores_and_memory(cores, memory, sizes):
    machine = Machine(cores, memory * GIB)
    assert (machine.capacity, machine.jobs, machine.browsers) == sizes


def test_a_nodes_jobs_and_browsers_are_shared_out_among_its_engines():
    node = Machine(96, 700 * GIB)
    assert node.engines(None, None) == [(16, 4)] * 6
    assert node.engines(9, 4) == [(2, 1), (2, 1), (2, 1), (3, 1)]
    assert node.engines(1, None) == [(1, 24)]
