"""LatentGUIWorld: `builtin:latent`, and the scenes that its authors publish. See docs/latent.md."""

from hub.tasks.formats.latent.players import gain_one
from hub.tasks.formats.latent.published import FORM, finds, load
from hub.tasks.formats.latent.tasks import builtin_tasks

__all__ = ["FORM", "builtin_tasks", "finds", "gain_one", "load"]
