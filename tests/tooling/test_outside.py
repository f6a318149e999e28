import base64
import io
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops

from hub.bundles.outside import MAX_SIDE, stand_in
from hub.errors import BadInput


def picture(url):
    content, content_type = stand_in(url)
    assert content_type == "image/svg+xml"
    return ElementTree.fromstring(content)


def size(url):
    root = picture(url)
    return int(root.get("width")), int(root.get("height"))


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://picsum.photos/400/300?random=7", (400, 300)),
        ("https://picsum.photos/200", (200, 200)),
        ("https://picsum.photos/1920/1080.jpg?blur=2", (1920, 1080)),
        ("https://picsum.photos/seed/12/80/60", (80, 60)),
        ("https://picsum.photos/seed/4x4/80", (80, 80)),
        ("https://picsum.photos/id/237/500/250", (500, 250)),
        ("https://i.pravatar.cc/150?u=ann", (150, 150)),
        ("https://ui-avatars.com/api/?name=Ann+Lee&size=128", (128, 128)),
        ("https://ui-avatars.com/api/?name=Ann+Lee", (64, 64)),
        ("https://placehold.co/600x400/000/fff?text=Hi", (600, 400)),
        ("https://via.placeholder.com/150", (150, 150)),
        ("https://api.dicebear.com/7.x/avataaars/svg?seed=a&size=48", (48, 48)),
        ("https://avatars.githubusercontent.com/u/583231?v=4", (460, 460)),
        ("https://avatars.githubusercontent.com/u/583231?v=4&s=40", (40, 40)),
        ("https://a.tile.openstreetmap.org/12/655/1583.png", (256, 256)),
        ("https://unpkg.com/leaflet@1.9.4/dist/images/marker-icon.png", (25, 41)),
        ("https://upload.wikimedia.org/wikipedia/commons/thumb/a/a1/A.jpg/320px-A.jpg", (320, 240)),
        ("https://upload.wikimedia.org/wikipedia/commons/a/a1/Some_logo.png", (32, 32)),
        ("https://images.example.org/photo-1?w=800&h=200", (800, 200)),
        ("https://picsum.photos/80000/40000", (MAX_SIDE, MAX_SIDE // 2)),
    ],
)
def test_a_picture_has_the_size_that_its_url_implies(url, expected):
    assert size(url) == expected


def test_people_can_be_told_apart_at_the_size_of_a_letter(page):
    def drawn(url):
        source = f"data:image/svg+xml;base64,{base64.b64encode(stand_in(url)[0]).decode()}"
        return f'<img src="{source}" width="24" height="24" style="float: left">'

    def share_that_differs(one, other):
        gaps = ImageChops.difference(one, other).tobytes()
        return sum(max(gaps[at : at + 3]) > 48 for at in range(0, len(gaps), 3)) / 24**2

    for form in ("https://picsum.photos/100/100?random=u{}", "https://i.pravatar.cc/150?img={}"):
        page.set_content(
            '<body style="margin: 0">' + "".join(drawn(form.format(n)) for n in range(12))
        )
        shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        people = [shot.crop((24 * n, 0, 24 * n + 24, 24)) for n in range(12)]
        assert min(share_that_differs(*pair) for pair in combinations(people, 2)) > 0.4


def test_a_person_looks_the_same_at_every_size():
    for form in ("https://picsum.photos/seed/ann/{0}/{0}", "https://i.pravatar.cc/{0}?u=ann"):
        small, large = (stand_in(form.format(side))[0].partition(b">")[2] for side in (32, 200))
        assert small == large


def test_a_url_always_gives_the_same_picture_and_another_url_another():
    urls = [f"https://picsum.photos/40/40?random={n}" for n in range(20)]
    assert [stand_in(url) for url in urls] == [stand_in(url) for url in urls]
    assert len({stand_in(url) for url in urls}) == len(urls)


@pytest.mark.parametrize(
    ("url", "text", "background"),
    [
        ("https://ui-avatars.com/api/?name=ann+b+lee&background=0D8ABC", "AL", "#0d8abc"),
        ("https://api.dicebear.com/7.x/initials/svg?seed=Kim&backgroundColor=f00", "KI", "#f00"),
        ("https://placehold.co/60x40/navy/white?text=Tea+set", "Tea set", "navy"),
        ("https://placehold.co/60x40/png", "60 × 40", "#ddd"),
        ('https://placehold.co/60x40/"><a/fff?text=<script>%00', "<script>", "#ddd"),
    ],
)
def test_a_label_shows_its_text_as_text_in_its_colour(url, text, background):
    root = picture(url)
    assert "".join(root.itertext()) == text
    assert root[0].get("fill") == background


@pytest.mark.parametrize(
    ("url", "content_type"),
    [
        ("https://fonts.googleapis.com/css2?family=Inter&display=swap", "text/css"),
        ("https://fonts.gstatic.com/s/inter/a.woff2", "font/woff2"),
        ("https://unpkg.com/thing@1.0.0/index.js", "text/javascript"),
        ("https://videos.example.org/a.MP4", "video/mp4"),
    ],
)
def test_what_is_no_picture_is_empty_and_of_the_right_type(url, content_type):
    assert stand_in(url) == (b"", content_type)


def test_a_malformed_url_is_bad_input():
    with pytest.raises(BadInput, match="not a URL"):
        stand_in("https://[oops/a.png")


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(["picsum.photos", "placehold.co", "ui-avatars.com", "example.org"]),
    st.text("0123456789x/", max_size=30),
    st.sampled_from(["text", "name", "size", "w", "background"]),
    st.text(),
)
def test_any_url_gives_a_well_formed_picture_within_the_cap(host, path, key, value):
    assert all(1 <= side <= MAX_SIDE for side in size(f"https://{host}/{path}?{key}={value}"))
