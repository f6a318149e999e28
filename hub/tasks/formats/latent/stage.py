"""A rollout's own episode, with one world in it. The world's logic decides the score."""

import base64
import io
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image, ImageOps

from hub.errors import Abort, HubError
from hub.tasks.formats.latent.misses import explain_miss
from hub.tasks.formats.latent.worlds import APP, World
from hub.tasks.formats.lease import GRACE_SECONDS, Lease
from hub.tasks.formats.soundness import broken_rule, check_sound
from hub.tasks.formats.stage import Conditions, Ending, Setup, Stage, StartPage
from hub.tasks.model import Outcome
from hub.tasks.rig import Rig

if TYPE_CHECKING:
    from hub.browser.window import Window

#: The page knows its sid, so that is the same for every scene.
_SID = "scene"


@dataclass(frozen=True)
class Scene:
    world: World
    #: The picture of a published Rotation scene.
    photo: Path | None = None

    def first_world(self) -> World:
        """A photo goes inside the world, since the page could fetch an upload."""
        if self.photo is None:
            return self.world
        try:
            with Image.open(self.photo) as photo:
                upright = ImageOps.exif_transpose(photo).convert("RGB")
        except OSError as error:
            raise Abort(f"cannot read the photo {self.photo}: {error}") from None
        ImageOps.fit(upright, self.world["size"]).save(file := io.BytesIO(), "JPEG", quality=90)
        return self.world | {"picture": {"jpeg": base64.b64encode(file.getvalue()).decode()}}


class LatentSetup(Setup):
    def __init__(self, rig: Rig, world: World, conditions: Conditions) -> None:
        self.rig, self.world, self.conditions = rig, world, conditions
        self.lease = Lease(APP, _SID)

    async def fork(self) -> Stage:
        return await self.rig.in_thread(LatentStage, self)

    async def close(self) -> None:
        self.lease.end()


class LatentStage(Stage):
    # In an egocentric world every move counts, so one action has to be one event.
    pointer_jumps = True

    def __init__(self, setup: LatentSetup) -> None:
        self._rig = rig = setup.rig
        with ExitStack() as made:
            home = made.enter_context(tempfile.TemporaryDirectory(dir=rig.scratch))
            self._episode = episode = rig.client.episode(
                compat="standard",
                clock=setup.conditions.clock,
                timezone=rig.options.timezone,
                seed=setup.conditions.seed,
                ttl=2 * GRACE_SECONDS,
            )
            made.callback(episode.delete)
            self._session = episode.session(APP, _SID)
            self._session.set(setup.world)
            setup.lease.add(episode)
            made.callback(setup.lease.discard, episode)
            self._made = made.pop_all()
        page = StartPage(APP, self._session.url)
        super().__init__(setup.world["instruction"], [page], Path(home))

    async def prepare_browser(self, window: "Window") -> None:
        if window.browser.headless:
            await window.add_script("globalThis.cuaPointerJumps = true")

    async def check_pages(self, window: "Window") -> None:
        # A page has no way to save over a world.
        self.evidence.seed_kept = True

    async def is_over(self) -> bool:
        return bool((await self.state())[APP]["outcome"])

    def anonymous(self, text: str) -> str:
        return text.replace(self._episode.page_url, "")

    async def state(self) -> dict[str, Any]:
        read = await self._rig.in_thread(
            lambda: self._session.read(diff="none", accept_flags="all")
        )
        return {APP: read.current_state}

    async def score(self, ending: Ending) -> Outcome:
        return await self._rig.in_thread(self._score, ending)

    async def close(self) -> None:
        with suppress(HubError, OSError):
            await self._rig.in_thread(self._made.close)

    def _score(self, ending: Ending) -> Outcome:
        self._episode.seal(accept_flags="all")
        sealed = self._episode.report(accept_flags="all")
        read = self._session.read(diff="items", accept_flags="all")
        self.evidence.events = list(sealed.events)
        self.evidence.keep(APP, _SID, read.initial_state, read.current_state, read.state_diff)
        if invalid := broken_rule(sealed):
            return invalid
        check_sound(sealed, ending)
        world = read.current_state
        reward = float(world["outcome"] == "solved")
        return Outcome("scored", reward, explanation=explain_miss(world))
