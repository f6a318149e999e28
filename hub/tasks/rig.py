"""What all the rollouts of a run share: the hub, a scratch folder and the sandbox."""

import asyncio
import os
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import httpx2

from hub.catalog import app_name
from hub.client import HubClient
from hub.client.connection import blocking_http
from hub.errors import Abort, Unavailable, describe
from hub.launch import find_hub, launch_hub
from hub.sandbox import Sandbox
from hub.sandbox.tools import write_tools
from hub.settings import Settings
from hub.tasks.defaults import CapturedDefaults
from hub.tasks.judge import hosts_of, read_judge
from hub.tasks.options import RunOptions
from hub.tasks.sources import script_bytes

T = TypeVar("T")

_HUB_PATIENCE = 30


class Rig:
    def __init__(
        self,
        options: RunOptions,
        scratch: Path,
        sandbox: Sandbox,
        client: HubClient,
        defaults: CapturedDefaults,
        scripts_http: httpx2.Client,
        judge: str | None,
    ) -> None:
        self.options, self.scratch, self.sandbox, self.client = options, scratch, sandbox, client
        self.tools = scratch / "tools"
        #: Makes the calls of sandboxed scripts to the hub.
        self.scripts_http = scripts_http
        passed = (os.environ.get(name, "") for name in options.pass_env)
        self.judge_hosts = hosts_of(judge, passed) if judge else []
        self._defaults = defaults
        listed = client.apps()
        self._kinds: dict[str, str] = {app["name"]: app["kind"] for app in listed}
        self._capturable = {a["name"] for a in listed if a["kind"] == "mounted" and not a["logic"]}
        #: What identifies each app's files.
        self.builds: dict[str, str] = {a["name"]: a["build"] for a in listed if a.get("build")}
        self._names = {app_name(alias): app["name"] for app in listed for alias in app["aliases"]}

    async def in_thread(self, work: Callable[..., T], *arguments: Any) -> T:
        """Do blocking work without holding up other rollouts."""
        return await asyncio.wrap_future(_started(work, *arguments))

    def check_hub(self) -> None:
        """Raise if the hub has died, or does not answer."""
        try:
            with blocking_http(self.client.url, _HUB_PATIENCE) as http:
                http.get(f"{self.client.url}/_hub/health").raise_for_status()
        except httpx2.HTTPError as error:
            raise Unavailable(
                f"the hub at {self.client.url} no longer works ({describe(error)}), so the run "
                "stopped: once it does, add --resume"
            ) from None

    def app(self, written: str) -> str:
        """The hub's own name for an app."""
        name = app_name(written)
        return name if name in self._kinds else self._names.get(name, name)

    def kind(self, app: str) -> str:
        return self._kinds.get(self.app(app), "missing")

    def require_bundle(self, app: str) -> None:
        if self.kind(app) == "missing":
            raise Abort(f"the hub has no page for {app}: mount its built bundle with --apps")
        if breakage := self._defaults.breakage(name := self.app(app)):
            raise Abort(
                f"the mounted bundle of {name} does not render ({breakage}): mend it, or if it "
                f"has a stand-in, give the hub --stand-in {name}"
            )

    def capture_defaults(self, apps: Iterable[str], clock: str | None) -> None:
        """Setups read the apps' default states, and so do some pages."""
        self._defaults.provide(sorted(self._capturable.intersection(map(self.app, apps))), clock)

    def default_state(self, app: str, clock: str) -> dict[str, Any]:
        """The app's demo data, dated from that clock."""
        self.capture_defaults([app], clock)
        return self._defaults.state(self.app(app), clock)


@contextmanager
def open_rig(options: RunOptions, apps: Iterable[str]) -> Iterator[Rig]:
    """Also captures the default states that these apps lack."""
    with ExitStack() as stack:
        folder = tempfile.TemporaryDirectory(prefix="cua-run-", ignore_cleanup_errors=True)
        scratch = Path(stack.enter_context(folder)).resolve()
        sandbox = Sandbox(options.isolation, scratch, options.limits)
        judge = read_judge(options.judge) if options.judge else None
        write_tools(scratch / "tools", script_bytes(judge) if judge else None)
        if url := options.url:
            token = options.token or _find_token(url, options.state_dir or Settings.state_dir)
        else:
            hub = stack.enter_context(launch_hub(*options.hub_flags, state_dir=options.state_dir))
            url, token = hub.url, hub.token
            stack.callback(_stop_quickly, hub.process)
        client = stack.enter_context(HubClient(url, token))
        # A wrong token would otherwise fail every rollout, one by one.
        client.episode().delete()
        http = stack.enter_context(blocking_http(client.url))
        defaults = CapturedDefaults(http, client.url, token, options.timezone)
        scripts_http = stack.enter_context(blocking_http(client.url, options.limits.seconds))
        rig = Rig(options, scratch, sandbox, client, defaults, scripts_http, judge)
        stack.callback(sandbox.close)
        # All at once, for the clock that the first groups will have.
        now = datetime.now(UTC).isoformat() if options.time == "stepped" else None
        rig.capture_defaults(apps, options.clock or now)
        yield rig


def _stop_quickly(hub: "subprocess.Popen[bytes]") -> None:
    """A frozen hub does not hear that it should stop, and a killed one loses nothing."""
    hub.terminate()
    try:
        hub.wait(2)
    except subprocess.TimeoutExpired:
        hub.kill()


def _started(work: Callable[..., T], *arguments: Any) -> Future[T]:
    """In a thread that Python does not wait for as it exits, unlike those of an executor."""
    result: Future[T] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work(*arguments))
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result


def _find_token(url: str, state_dir: Path) -> str | None:
    running = find_hub(state_dir)
    kept = running[1] if running and running[0] == url.rstrip("/") else None
    return os.environ.get("CUA_GYM_ADMIN_TOKEN") or kept
