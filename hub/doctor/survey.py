"""Going through a table of needs, and installing what is lacking if that is asked for."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hub.doctor.needs import Need
from hub.errors import Unavailable


class Finding(NamedTuple):
    need: Need
    is_met: bool
    detail: str


def survey(needs: Iterable[Need], *, fix: bool) -> Iterator[Finding]:
    unmet: list[Need] = []
    for need in needs:
        if need.after and need.after in unmet:
            finding = Finding(need, False, f"it cannot be checked without {need.after.name}")
        else:
            finding = _check(need)
            for installer in need.installers if fix else ():
                if not finding.is_met and installer.can_help() and installer.install():
                    finding = _check(need)
        unmet += [] if finding.is_met else [need]
        yield finding


def _check(need: Need) -> Finding:
    try:
        return Finding(need, True, need.check())
    except Unavailable as error:
        return Finding(need, False, str(error))
