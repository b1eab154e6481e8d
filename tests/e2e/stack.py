"""A stack that `landwatch up` started, as a user reaches it."""

import json
import os
import subprocess
import sys

from click.testing import CliRunner

from landwatch.cli import main
from landwatch.client import Client
from landwatch_platform.local.home import Home
from landwatch_platform.settings import Settings
from landwatch_platform.work import Backends

QUICK = {"ACK_WAIT_S": "4", "QUIET_S": "1", "RETRY_S": "0.3", "SWEEP_S": "5"}


class Stack:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {
            "LANDWATCH_HOME": str(folder),
            "LANDWATCH_URL": "",
            "LANDWATCH_TOKEN": "",
        }
        self.environment |= {f"LANDWATCH_{name}": value for name, value in QUICK.items()}

    def up(self, *options):
        command = [sys.executable, "-m", "landwatch", "up", "--detach", *options]
        subprocess.run(command, env=os.environ | self.environment, check=True)
        self.home = Home.load(self.folder)
        self.client = Client(self.home.portal_url, self.home.token)
        self.backends = Backends(Settings(**self.home.settings()), "test")

    def command(self, *arguments, status=0):
        """Runs a command in this process, which spares its imports, and gives what it printed."""
        runner = CliRunner(env=self.environment, catch_exceptions=False)
        result = runner.invoke(main, list(map(str, arguments)))
        assert result.exit_code == status, result.output
        return result.output

    @property
    def processes(self):
        return json.loads(self.command("status", "--json"))["processes"]

    def upload(self, site, *paths, **options):
        """Gives the surveys when they are done."""
        uploads = self.client.upload(site, paths, **options)
        return [survey for upload in uploads for survey in self.client.wait(upload)]

    def findings(self, site, **filters):
        """The properties of each, by id."""
        return {f["id"]: f["properties"] for f in self.client.findings(site, **filters)}
