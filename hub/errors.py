"""The errors that the hub reports to its callers, each with its HTTP status, and a rollout's."""

import errno

#: The system's errors that mean `DiskFull`.
NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class HubError(Exception):
    """A failure whose message names the cause and what to do about it."""

    status = 500


class BadInput(HubError):
    status = 400


class TooDeep(BadInput):
    """JSON that nests beyond the limit."""


class Unauthorized(HubError):
    status = 401


class Forbidden(HubError):
    status = 403


class NotFound(HubError):
    status = 404


class TooSlow(HubError):
    status = 408


class Conflict(HubError):
    status = 409


class TooLarge(HubError):
    status = 413


class Damaged(HubError):
    """Stored data failed its checksum, or is in a format newer than this release."""


class Unavailable(HubError):
    status = 503


class DiskFull(HubError):
    status = 507


class Abort(HubError):
    """The machinery failed, so the rollout is an `error` and has no reward.

    An agent raises it for failures that its policy cannot cause, such as a model server being down.
    """


class Skip(HubError):
    """The task cannot run here."""


def describe(error: BaseException) -> str:
    """One line about an exception from code that is not ours."""
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:300]}".removesuffix(": ")
