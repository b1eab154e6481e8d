"""Runs containers' commands as plain processes, with their variables and no others.

Only addresses and folders are changed, since here they share loopback and one file system.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import psycopg

from landwatch.client import Client
from landwatch_platform.local.home import Home
from landwatch_platform.local.programs import get_programs
from landwatch_platform.local.servers import set_up_servers
from tests.deploy.containers import image_variables
from tests.deploy.tools import make_secrets
from tests.ops.waiting import free_port, until

HOSTS = r"\b(?:landwatch-)?(?:nats|minio|postgres)(?=:\d)|localhost|0\.0\.0\.0"
PORTS = r"\b(?:4222|5432|8000|8222|9000|9464)\b"


class Deployment:
    def __init__(self, folder, read_containers, working_folder=None):
        self._working_folder = working_folder or folder
        self._folder, self._programs, self._running = folder, get_programs(print), {}
        self._home = Home.claim(folder)
        secrets = make_secrets() | {"POSTGRES_PASSWORD": self._home.passwords["postgres"]}
        self.containers = read_containers(folder, secrets)
        self._ports = {"5432": self._home.ports["postgres"]}
        self.client = Client(self.local("portal", "http://localhost:8000"), secrets["ADMIN_TOKEN"])

    def local(self, name, text):
        def port(match):
            key = (name, match[0]) if match[0] == "9464" else match[0]
            return str(self._ports.setdefault(key, free_port()))

        text = re.sub(r"(?<=address=):", "localhost:", text)
        text = re.sub(PORTS, port, re.sub(HOSTS, "127.0.0.1", text))
        text = re.sub(r"(^|=)/(data|scratch|tmp)\b", rf"\1{self._folder}/{name}-\2", text)
        return re.sub(r"^/trust/", f"{self._folder}/trust/", text)

    def start(self, name, *arguments):
        """With `arguments`, in place of the container's own."""
        own = self.containers[name]
        program = {
            "nats": [self._programs.nats, "--addr=127.0.0.1"],
            "minio": [self._programs.minio],
        }.get(name, [Path(sys.executable).with_name("landwatch")])
        variables = {k: self.local(name, v) for k, v in (image_variables() | own.variables).items()}
        Path(variables["TMPDIR"]).mkdir(exist_ok=True)
        inherited = {key: os.environ[key] for key in ("PATH", "PYTHONPATH") if key in os.environ}
        command = [*program, *(arguments or (self.local(name, word) for word in own.arguments))]
        return self._spawn(name, command, {"HOME": variables["TMPDIR"]} | inherited | variables)

    def run(self, name, *arguments):
        status = self.start(name, *arguments).wait(300)
        return status, (self._folder / f"{name}.log").read_text()

    def make_cluster(self):
        """Gives the database's folder."""
        set_up_servers(self._home, self._programs)
        return self._folder / "postgres"

    def start_all(self):
        """All at once, as Kubernetes does."""
        self._start_postgres()
        for name in self.containers.keys() - {"postgres", "bootstrap"}:
            self.start(name)
        status, said = self.run("bootstrap")
        assert status == 0, said
        for name in self.containers.keys() - {"postgres", "bootstrap"}:
            until(lambda name=name: self._is_healthy(name), f"{name} to be healthy", 180)

    def stop(self, name):
        self._running[name].terminate()
        return self._running[name].wait(30)

    def close(self):
        postgres = self._running.pop("postgres", None)
        for process in self._running.values():
            process.kill()
            process.wait()
        if postgres:
            postgres.send_signal(3)  # Its own quickest way down, which ends its children too.
            postgres.wait()

    def _is_healthy(self, name):
        own = self.containers[name]
        assert self._running[name].poll() is None, (self._folder / f"{name}.log").read_text()
        urls = own.probes or re.findall(r"http://[\w.:/]+", " ".join(own.health_check or ()))
        return all(
            httpx.get(self.local(name, u), timeout=20, trust_env=False).is_success for u in urls
        )

    def _start_postgres(self):
        """The image's entry point, which makes the user and the database, is not run."""
        *_, postgres = set_up_servers(self._home, self._programs)
        self._spawn("postgres", postgres.command + self.containers["postgres"].arguments[1:], {})

        def make_database():
            try:
                with psycopg.connect(self._home.settings()["database_url"], autocommit=True) as sql:
                    name = self.containers["postgres"].variables["POSTGRES_DB"]
                    return sql.execute(f"CREATE DATABASE {name}")
            except psycopg.OperationalError:
                return None

        until(make_database, "PostGIS")

    def _spawn(self, name, command, variables):
        with (self._folder / f"{name}.log").open("w") as log:
            self._running[name] = subprocess.Popen(
                command, cwd=self._working_folder, env=variables, stdout=log, stderr=log
            )
        return self._running[name]
