"""What all the rollouts of a run share: the hub, a scratch folder and the way scripts run."""

import asyncio
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from hub.browser.capture import capture_missing
from hub.catalog import app_name
from hub.client import HubClient
from hub.launch import find_hub, launch_hub
from hub.settings import Settings
from hub.tasks.model import Abort, Task
from hub.tasks.scripts.isolation import Isolation
from hub.tasks.scripts.options import RunOptions
from hub.tasks.scripts.process import Processes

T = TypeVar("T")

# Threads only wait, for scripts and for the hub, and are started as they are needed.
_MOST_THREADS = 512


class Rig:
    def __init__(
        self, options: RunOptions, scratch: Path, isolation: Isolation, client: HubClient
    ) -> None:
        self.options, self.scratch, self.isolation = options, scratch, isolation
        self.client = client
        self.processes = Processes(options.limits)
        self.threads = ThreadPoolExecutor(_MOST_THREADS)
        listed = client.apps()
        self._kinds: dict[str, str] = {app["name"]: app["kind"] for app in listed}
        self._names = {app_name(alias): app["name"] for app in listed for alias in app["aliases"]}

    async def in_thread(self, work: Callable[..., T], *arguments: Any) -> T:
        """Do blocking work without holding up other rollouts."""
        return await asyncio.get_running_loop().run_in_executor(self.threads, work, *arguments)

    def app(self, written: str) -> str:
        """The hub's own name for an app."""
        name = app_name(written)
        return name if name in self._kinds else self._names.get(name, name)

    def kind(self, app: str) -> str:
        return self._kinds.get(self.app(app), "missing")

    def require_bundle(self, app: str) -> None:
        if self.kind(app) == "missing":
            raise Abort(f"the hub has no page for {app}: mount its built bundle with --apps")


@contextmanager
def open_rig(options: RunOptions, tasks: Iterable[Task]) -> Iterator[Rig]:
    """Also captures the default states that the tasks' apps lack, since setups read them."""
    with ExitStack() as stack:
        folder = tempfile.TemporaryDirectory(prefix="cua-run-", ignore_cleanup_errors=True)
        scratch = Path(stack.enter_context(folder)).resolve()
        isolation = Isolation(scratch, options.isolation, options.judge)
        if url := options.url:
            token = options.token or _find_token(url, options.state_dir or Settings.state_dir)
        else:
            hub = stack.enter_context(launch_hub(*options.hub_flags, state_dir=options.state_dir))
            url, token = hub.url, hub.token
        client = stack.enter_context(HubClient(url, token))
        # A wrong token would otherwise fail every rollout, one by one.
        client.episode().delete()
        rig = Rig(options, scratch, isolation, client)
        stack.callback(rig.threads.shutdown, wait=False)
        stack.callback(rig.processes.stop)
        apps = {rig.app(app) for task in tasks if not task.problem for app in task.apps}
        capture_missing(client.url, token, [app for app in apps if rig.kind(app) != "missing"])
        yield rig


def _find_token(url: str, state_dir: Path) -> str | None:
    running = find_hub(state_dir)
    kept = running[1] if running and running[0] == url.rstrip("/") else None
    return os.environ.get("CUA_GYM_ADMIN_TOKEN") or kept
