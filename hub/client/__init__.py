"""Python clients for a running hub; docs/client.md describes them."""

from hub.client.asynchronous import AsyncEpisode, AsyncHubClient, AsyncSession
from hub.client.blocking import Episode, HubClient, Session
from hub.client.changes import Changes
from hub.client.flags import Untrustworthy
from hub.client.replies import Event, Report, Revision, SessionReport, Snapshot
from hub.errors import NotFound, Unavailable

__all__ = [
    "AsyncEpisode",
    "AsyncHubClient",
    "AsyncSession",
    "Changes",
    "Episode",
    "Event",
    "HubClient",
    "NotFound",
    "Report",
    "Revision",
    "Session",
    "SessionReport",
    "Snapshot",
    "Unavailable",
    "Untrustworthy",
]
