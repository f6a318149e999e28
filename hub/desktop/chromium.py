"""A desktop's Chromium, for mock apps. It has a sandbox of its own, and the only way to the hub.

An agent that could call the hub, or run a script in a page, could forge a save. So it gets only
the window: no developer tools, no page of its own making, and no say in the browser's settings.
"""

import json
import os
import select
import shlex
import socket
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from hub.browser.chromium import launch_options
from hub.desktop.fittings import BROWSER_REQUESTS, FITTINGS
from hub.errors import describe
from hub.sandbox import Door, Mount, View
from hub.sandbox.view import HOME

#: Its windows' WM_CLASS.
WINDOW = "cua-browser"

_OWN = "/cua/browser"
#: Where the builds of Chromium look for their policies.
_SETTINGS = ("/etc/chromium", "/etc/chromium-browser", "/etc/opt/chrome",
             "/etc/opt/chrome_for_testing")  # fmt: skip
_FLAGS = (
    f"--class={WINDOW}",
    f"--user-data-dir={_OWN}/profile",
    "--no-sandbox",
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--lang=en-US",
    "--disable-background-networking",
    "--disable-component-update",
    "--force-prefers-reduced-motion",
    # A page behind another window still has to save.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    "--disable-features=SpareRendererForSitePerProcess,BackForwardCache,HttpsUpgrades",
)
_POLICIES = {
    "DeveloperToolsAvailability": 2,
    "ExtensionInstallBlocklist": ["*"],
    "TaskManagerEndProcessEnabled": False,
    "IncognitoModeAvailability": 1,
    "BrowserGuestModeEnabled": False,
    "BrowserAddPersonEnabled": False,
    "BrowserSignin": 0,
    "PrintingEnabled": False,
    "TranslateEnabled": False,
    "PasswordManagerEnabled": False,
    "AutofillAddressEnabled": False,
    "AutofillCreditCardEnabled": False,
    "HighEfficiencyModeEnabled": False,
    "CommandLineFlagSecurityWarningsEnabled": False,
    "NewTabPageLocation": "about:blank",
    "DownloadDirectory": f"{HOME}/Downloads",
}
_SCHEMES = ("chrome", "chrome-untrusted", "devtools", "file", "javascript", "data", "view-source")
#: Apps offer downloads as `data:` addresses. None of these kinds can run a script.
_INERT = ("text/plain", "text/csv", "text/json", "text/calendar", "text/markdown", "image/png",
          "image/jpeg", "application/json", "application/octet-stream")  # fmt: skip
# Each line that the desktop's shim sends is an address, or anything else for the start pages.
_START = """exec >/dev/null 2>&1
browse() {{ {command} -- "$@" </dev/null & }}
browse "$@"
while read -r url; do
    case $url in
    "$HARNESS"/*) browse "$PAGES${{url#"$HARNESS"}}" ;;
    http://* | https://*) browse "$url" ;;
    *) browse "$@" ;;
    esac
done <> {requests}"""
_CONNECT_SECONDS = 30


class Site(NamedTuple):
    """What the browser may show."""

    page_url: str
    #: As the task's scripts have it. An address under it is opened under `page_url`.
    harness_url: str
    start_pages: Sequence[str]


class Chromium:
    """How to start one, and its traffic with the hub once it runs."""

    def __init__(self, folder: Path, desktop: View, site: Site) -> None:
        hub, options = urlsplit(site.page_url), launch_options(site.page_url, headless=False)
        self._hub = hub.hostname or "", hub.port or (443 if hub.scheme == "https" else 80)
        self._unanswered: set[socket.socket] = set()
        #: It grows whenever the hub sends something.
        self.answers = 0
        #: Why the hub could not be reached, if it once could not.
        self.failure: str | None = None
        program = Path(options["executable_path"]).resolve()
        command = shlex.join([str(program), *options["args"], *_FLAGS])
        script = _START.format(command=command, requests=f"{FITTINGS}/{BROWSER_REQUESTS}")
        self.argv = ["sh", "-c", script, "sh", *site.start_pages]
        _write_settings(folder, site.page_url)
        own = [Mount(folder / "own", _OWN, writable=True), Mount(folder / "bin", "/cua/bin")]
        own += [Mount(folder / "etc", place) for place in _SETTINGS]
        if not program.is_relative_to("/usr"):
            own.append(Mount(program.parent, str(program.parent)))
        env = {"HARNESS": site.harness_url, "PAGES": site.page_url}
        env |= {"HOME": _OWN, "TMPDIR": _OWN, "PATH": f"/cua/bin:{os.defpath}"}
        self.view = replace(
            desktop,
            mounts=[*desktop.mounts, *own],
            env={**desktop.env, **env, "DBUS_SESSION_BUS_ADDRESS": "disabled:"},
            # Its file chooser could start one of these, in its sandbox.
            hidden=[*desktop.hidden, Path("/usr/share/applications")],
            doors=[Door(*self._hub, self._relay)],
        )

    def is_waiting(self) -> bool:
        """Whether the hub has yet to answer something."""
        return bool(self._unanswered)

    def _relay(self, near: socket.socket) -> None:
        self._unanswered.add(near)
        try:
            far = socket.create_connection(self._hub, _CONNECT_SECONDS)
        except OSError as error:
            self.failure = describe(error)
            raise
        finally:
            self._unanswered.discard(near)
        far.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        ways, ready = {near.fileno(): (near, far), far.fileno(): (far, near)}, select.poll()
        for descriptor in ways:
            ready.register(descriptor, select.POLLIN)
        try:
            while True:
                source, target = ways[ready.poll()[0][0]]
                if not (data := source.recv(65536)):
                    return
                self._unanswered.add(near)
                target.sendall(data)
                if source is far:
                    self.answers += 1
                    self._unanswered.discard(near)
        finally:
            self._unanswered.discard(near)
            far.close()


def _write_settings(folder: Path, page_url: str) -> None:
    for name in ("etc/policies/managed", "bin", "own/.config"):
        (folder / name).mkdir(parents=True)
    # The longest match decides. An app that leaves its own path is sent back by the hub.
    root = page_url.partition("/_hub/")[0]
    downloads = [f"data:{kind}{end}" for kind in _INERT for end in ",;"]
    places = {
        "URLBlocklist": ["*", f"{root}/_hub", *(f"{scheme}:*" for scheme in _SCHEMES)],
        "URLAllowlist": [root, page_url, "blob:*", "about:blank", *downloads],
    }
    (folder / "etc/policies/managed/cua-hub.json").write_text(json.dumps(_POLICIES | places))
    # Its own home is not the user's, which its file chooser should show.
    (folder / "own/.config/gtk-3.0").mkdir()
    (folder / "own/.config/gtk-3.0/bookmarks").write_text(
        "".join(f"file://{HOME}/{name}\n" for name in ("", "Desktop", "Documents", "Downloads"))
    )
    # It would open a download in its own sandbox.
    (folder / "bin/xdg-open").symlink_to("/bin/false")
