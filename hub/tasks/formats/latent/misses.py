"""How an episode went wrong, from its last world. The agent is never shown this."""

import math

from hub.tasks.formats.latent.worlds import World


def explain_miss(world: World) -> list[str]:
    if world["outcome"] == "solved":
        return []
    tell = {"drag": _drag, "ten_choice": _ten_choice, "rotation": _rotation}[world["family"]]
    moves = ["Out of turns: it made more moves than an episode has"]
    return [*(moves if world["outcome"] == "out of turns" else ()), tell(world)]


def _drag(world: World) -> str:
    piece = world["piece"]
    own = (each["at"] for each in world["outlines"] if each["shape"] == piece["shape"])
    distance = min(math.dist(piece["at"], at) for at in own)
    how = "was still held" if world["hold"] else "was left"
    radii = distance / piece["radius"]
    return f"The piece {how} {distance:.0f} pixels ({radii:.2f} radii) from its outline"


def _ten_choice(world: World) -> str:
    pressed, wanted = world["pressed"], world["wanted"]
    if pressed == wanted:
        return f"It pressed on “{wanted}”, but did not let go there"
    if pressed:
        return f"It chose “{pressed}”, and not “{wanted}”"
    return f"It {'clicked on' if world['outcome'] == 'failed' else 'chose'} no icon"


def _rotation(world: World) -> str:
    rate = world["span"] / 100 * world["sensitivity"]
    off = abs(((world["value"] - world["target"]) * rate + 180) % 360 - 180)
    if world["outcome"] == "failed":
        return f"The slider was let go with the disc {off:.1f}° off"
    how = "still held" if world["held"] else "never taken"
    return f"The slider was {how}, with the disc {off:.1f}° off"
