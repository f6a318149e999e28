import json

from jsonschema import Draft202012Validator

from hub.catalog import RESOURCES
from tests.conftest import FIXTURE_FLAGS


def test_a_built_in_app_has_its_own_schema_under_both_its_names(cli):
    own = json.loads((RESOURCES / "schemas/drive.schema.json").read_bytes())
    assert json.loads(cli("schema", "drive")) == json.loads(cli("schema", "google_drive")) == own


def test_a_mounted_apps_schema_is_inferred_from_what_it_saves(cli):
    validator = Draft202012Validator(json.loads(cli("schema", "notes", *FIXTURE_FLAGS)))
    assert validator.is_valid({"notes": [{"id": "a", "stars": 3}]})
    assert not validator.is_valid({"notes": [{"id": "a", "stars": "3"}]})


def test_an_app_with_no_bundle_has_no_schema(cli):
    assert "mount it with --apps" in cli("schema", "gmail", status=1)
