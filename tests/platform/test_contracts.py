from pathlib import Path

import pytest
import yaml

from landwatch_contracts.asyncapi import describe_bus
from landwatch_contracts.manifest import FileSet, check_site
from landwatch_contracts.messages import FileArrived, ObjectCreated
from landwatch_contracts.routes import ROUTES, SENDERS


def test_asyncapi_is_current():
    written = (Path(__file__).parents[2] / "contracts/asyncapi.yaml").read_text()

    assert yaml.safe_load(written) == describe_bus(), "see landwatch_contracts/asyncapi.py"


def test_every_message_has_a_sender_and_a_receiver():
    assert {route.message for route in ROUTES} == SENDERS.keys()


def test_a_field_from_a_later_release_is_ignored():
    assert FileArrived.model_validate_json('{"site": "a", "new": 1}') == FileArrived(site="a")


def test_keys_in_bucket_events_are_form_decoded():
    record = {"s3": {"object": {"key": "uploads%2Fa%2Fb+c%2B%C3%A9.tif"}}}

    assert ObjectCreated(Records=[record]).keys == ["uploads/a/b c+é.tif"]


@pytest.mark.parametrize("name", ["", "..", "a/b", "a\\b", "a\n", " a", "a ", "가" * 70])
def test_a_site_is_one_step_of_a_key(name):
    with pytest.raises(ValueError, match="cannot name a site"):
        check_site(name)


@pytest.mark.parametrize("names", [["/a"], ["a/../../b"], ["a", "a"], ["a", "a/b"], []])
def test_files_stay_in_their_folder_and_apart(names):
    with pytest.raises(ValueError):
        FileSet(files=[{"name": name, "sha256": "0" * 64} for name in names])
