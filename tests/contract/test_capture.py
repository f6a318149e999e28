"""`cua-hub defaults capture`, run as a user runs it."""

import pytest

from hub.client.connection import blocking_http
from tests.contract.faulty import build


@pytest.fixture
def flags(tmp_path):
    apps = build(tmp_path / "apps", "sound", "never_posts")
    return "--apps", apps, "--state-dir", tmp_path / "state"


def unseeded(hub, app):
    with blocking_http(hub.url) as http:
        return http.get(f"{hub.url}/{app}/go?sid=unused").json()["initial_state"]


def test_a_default_is_kept_for_the_next_hub(cua_hub, flags, start_hub):
    done = cua_hub("defaults", "capture", *flags)
    assert done.returncode == 0
    assert sorted(done.stdout.splitlines()) == [
        "1 captured, 1 left with no default",
        "never_posts: no default: the page saves nothing when it loads: set its mirror_key",
        "sound: captured",
    ]

    hub = start_hub(*flags[:2], state_dir=flags[3])
    assert unseeded(hub, "sound")["owner"] == {"name": "Demo owner"}
    assert unseeded(hub, "never_posts") == {}
    assert cua_hub("defaults", "capture", "sound", *flags).stdout == "No default is missing\n"


def test_a_running_hub_is_used_and_a_named_app_with_no_default_fails(cua_hub, flags, start_hub):
    hub = start_hub(*flags[:2], state_dir=flags[3])
    assert unseeded(hub, "sound") == {}
    done = cua_hub("defaults", "capture", "sound", "never_posts", *flags[2:])
    assert done.returncode == 1
    assert unseeded(hub, "sound")["owner"] == {"name": "Demo owner"}


def test_a_hub_at_a_url_needs_its_token(cua_hub, flags, start_hub):
    hub = start_hub(*flags[:2])
    done = cua_hub("defaults", "capture", "sound", "--url", hub.url, *flags[2:])
    assert done.returncode != 0
    assert "set CUA_GYM_ADMIN_TOKEN" in done.stderr
    assert unseeded(hub, "sound") == {}
