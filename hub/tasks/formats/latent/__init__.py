"""LatentGUIWorld: `builtin:latent`, and the scenes that its authors publish. See docs/latent.md."""

from hub.tasks.formats.latent.players import gain_one
from hub.tasks.formats.latent.published import FORM, finds, load
from hub.tasks.formats.latent.stage import set_up
from hub.tasks.formats.latent.tasks import NAME, builtin_tasks

__all__ = ["FORM", "NAME", "builtin_tasks", "finds", "gain_one", "load", "set_up"]
