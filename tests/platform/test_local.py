import socket

import pytest
from click.testing import CliRunner

from landwatch.cli import main
from landwatch_platform.local.home import Home


def test_a_restart_keeps_its_secrets_and_the_ports_that_are_still_free(tmp_path):
    first = Home.claim(tmp_path)
    with socket.create_server(("127.0.0.1", first.ports["nats"])):
        second = Home.claim(tmp_path)

    assert (second.token, second.passwords) == (first.token, first.passwords)
    assert [name for name in first.ports if first.ports[name] != second.ports[name]] == ["nats"]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["up", "--detach"], 1, "`landwatch run` does the whole job"),
        (["status"], 1, "landwatch up"),
        (["down"], 0, "was not running"),
        (["serve", "ingest"], 2, "LANDWATCH_DATABASE_URL"),
        (["serve", "nothing"], 2, "There is no service"),
    ],
)
def test_without_servers_each_command_says_what_to_do(tmp_path, arguments, status, words):
    environment = {
        "LANDWATCH_HOME": str(tmp_path / "home"),
        "LANDWATCH_CACHE": str(tmp_path / "cache"),
        "LANDWATCH_CONDA_CHANNEL": (tmp_path / "empty").as_uri(),
        "LANDWATCH_URL": None,
        "LANDWATCH_DATABASE_URL": None,
    }

    result = CliRunner(env=environment).invoke(main, arguments)

    assert (result.exit_code, words in result.output) == (status, True), result.output
