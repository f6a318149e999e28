"""The HTTP server.

A request goes through `dispatch`: `addressing` finds its app and episode, `routes` its handler,
and `access` admits it as a `Call`, which one of the `handlers` answers. `process` runs it all.
"""

from hub.moved import Moved, keep_old_modules

_HOMES = {
    "process": "protocol running sockets workers",
    "handlers": "admin bundle_files downloads hardened overview page_api shapes state_api uploads",
}
keep_old_modules(
    __name__,
    **{
        name: Moved(f"{__name__}.{home}.{name}")
        for home, names in _HOMES.items()
        for name in names.split()
    },
)
