"""The oracle of each family. It is told nothing hidden: it explores, measures, and corrects."""

import math
from collections.abc import Callable
from itertools import product

from hub.tasks.formats.latent.hand import Hand, Play
from hub.tasks.formats.latent.route import shortest_route
from hub.tasks.formats.latent.seam import seam_angle, wrapped
from hub.tasks.formats.latent.worlds import CENTRE, HEIGHT, WIDTH, Point

#: Pixels from the piece to its outline, at most.
_FURTHEST_OUTLINE = 700
#: Pixels of the slider for a first try. The steepest slider turns 73° in them.
_SLIDER_PROBE = 30


def teach_drag(hand: Hand) -> Play:
    piece = hand.view["piece"]
    start, close = piece["at"], piece["size"] / 3
    search = _OutlineSearch(hand, start)
    if math.dist(start, CENTRE) < 60:
        yield from hand.probe()
    while math.dist(hand.place, start) > close:
        yield from hand.head_for(start, "the piece")
        search.look()
    yield from hand.do("mouse_down", "The pointer is on the piece. I pick it up.")
    while search.found is None:
        thought = "No outline here has the piece's shape. I look further off."
        yield from hand.move(search.best_move(), thought)
        search.look()
    while math.dist(hand.in_scene(hand.view["piece"]["at"]), search.found) > 2 * close:
        yield from hand.head_for(search.found, "the matching outline")
        search.look()
    yield from hand.do("mouse_up", "The piece is inside its outline. I let go.")


class _OutlineSearch:
    """Keeps where the piece's outline was last seen, or else where it could still be."""

    def __init__(self, hand: Hand, piece: Point) -> None:
        self._hand = hand
        self.found: Point | None = None
        offsets = product(range(-_FURTHEST_OUTLINE, _FURTHEST_OUTLINE + 1, 35), repeat=2)
        near = (each for each in offsets if math.hypot(*each) <= _FURTHEST_OUTLINE)
        self._unseen: list[Point] = [(piece[0] + dx, piece[1] + dy) for dx, dy in near]
        self.look()

    def look(self) -> None:
        hand = self._hand
        for outline in hand.view["outlines"]:
            x, y = hand.in_scene(outline["at"])
            if outline["corners"] == hand.view["piece"]["corners"]:
                self.found = x, y
            # The whole scene fits on one screen, less its margins.
            self._unseen = [
                (a, b)
                for a, b in self._unseen
                if abs(a - x) < WIDTH - 150 and abs(b - y) < HEIGHT - 150
            ]
        self._unseen = [each for each in self._unseen if not _shows(each, hand.shift)]

    def best_move(self) -> Point:
        def revealed(point: Point) -> int:
            hand = self._hand
            shift = [hand.shift[a] + hand.gain * (point[a] - CENTRE[a]) for a in (0, 1)]
            return sum(_shows(each, shift) for each in self._unseen)

        return max(product((CENTRE[0], 0, WIDTH - 1), (CENTRE[1], 0, HEIGHT - 1)), key=revealed)


def _shows(place: Point, shift: Point) -> bool:
    return 0 <= place[0] + shift[0] < WIDTH and 0 <= place[1] + shift[1] < HEIGHT


def teach_ten_choice(hand: Hand) -> Play:
    icons = hand.view["icons"]
    yield from hand.probe()
    route = shortest_route(hand.place, icons, hand.gain)
    while route and not shows_wanted_label(hand):
        if hovered := hand.view["hovered"]:
            here = hand.in_scene(hovered["at"])
            route = [icon for icon in route if math.dist(icon, here) > hand.view["size"] / 2]
        if route:
            yield from hand.head_for(route[0], "the next icon")
    yield from hand.do("click", "This label is the one that I was asked for. I click.")


def shows_wanted_label(hand: Hand) -> bool:
    hovered = hand.view["hovered"]
    return bool(hovered) and f'"{hovered["label"]}"' in hand.view["instruction"]


def teach_rotation(hand: Hand) -> Play:
    slider = hand.view["slider"]
    (left, y), x = slider["at"], slider["thumb_x"]
    low, high = left + slider["thumb_size"] / 2, left + slider["width"] - slider["thumb_size"] / 2
    yield from take_slider(hand)
    first_x, angle = x, seam_angle(hand.sight)
    x += _SLIDER_PROBE if x < (low + high) / 2 else -_SLIDER_PROBE
    yield from hand.move((x, y), f"The disc is {angle:.0f}° off. I slide a little, to see it turn.")
    turned, rate = 0.0, 0.0
    while True:
        # A whole turn leaves no trace, so it is counted from how far the last rate would go.
        expected, last, angle = rate * (x - first_x) - turned, angle, seam_angle(hand.sight)
        turned += expected + wrapped(angle - last - expected)
        rate = turned / (x - first_x) if x != first_x else rate
        if abs(angle) <= 2 or not rate or hand.turns_left == 1:
            break
        ways = [x - (angle + 360 * turns) / rate for turns in (0, -1, 1)]
        x = min(ways, key=lambda way: max(low - way, way - high, 0))
        x = round(min(max(x, low), high))
        thought = f"The disc is {angle:.0f}° off, and a pixel of the slider adds {rate:.1f}°."
        yield from hand.move((x, y), f"{thought} I slide to where that leaves none.")
    yield from hand.do("mouse_up", "The edges meet all round the disc. I let go.")


def take_slider(hand: Hand) -> Play:
    slider = hand.view["slider"]
    yield from hand.head_for((slider["thumb_x"], slider["at"][1]), "the slider's handle")
    yield from hand.do("mouse_down", "The pointer is on the handle. I hold it.")


TEACHERS: dict[str, Callable[[Hand], Play]] = {
    "drag": teach_drag,
    "ten_choice": teach_ten_choice,
    "rotation": teach_rotation,
}
