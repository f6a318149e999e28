"""What run.json keeps of each task, and how two runs differ in that."""

from collections.abc import Mapping

#: By each part of a task, such as `reward.py` or `the app gmail`, a digest of it.
Fingerprint = dict[str, str]

APP = "the app "
ASIDE = "its dotfiles or -report folders"


def differences(earlier: Mapping[str, Fingerprint], now: Mapping[str, Fingerprint]) -> list[str]:
    """What would make rows of the `earlier` tasks a mix with rows of those that run `now`."""
    before, after = _builds(earlier), _builds(now)
    both = sorted(before.keys() & after.keys())
    # Version 2 of run.json has only the first half of a build's name.
    found = [f"{app} is another build" for app in both if not after[app].startswith(before[app])]
    for id in sorted(earlier.keys() & now.keys()):
        # Version 2 of run.json lists this package's own files under a task that has none.
        has_files = any(not name.startswith(("its ", APP)) for name in now[id])
        parts = earlier[id] | now[id] if has_files else now[id]
        names = sorted(name for name in parts if not name.startswith(APP))
        # Nor has that version this part.
        names = [name for name in names if name != ASIDE or name in earlier[id]]
        if changed := [name for name in names if earlier[id].get(name) != now[id].get(name)]:
            found.append(f"{id} differs in {', '.join(changed)}")
    return found


def _builds(tasks: Mapping[str, Fingerprint]) -> Fingerprint:
    parts = (part for task in tasks.values() for part in task.items())
    return {name: build for name, build in parts if name.startswith(APP)}
