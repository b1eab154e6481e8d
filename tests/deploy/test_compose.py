import json
from pathlib import Path

import pytest

from landwatch_contracts.routes import Service
from tests.deploy.tools import compose, make_secrets

SERVERS = {"nats", "minio", "postgres"}


def services(folder, *options):
    done = compose(folder, make_secrets(), *options)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


def test_it_holds_the_servers_the_bootstrap_job_and_every_service(tmp_path):
    found = services(tmp_path)
    assert set(found) == {*SERVERS, "bootstrap", *Service}
    for name in (*SERVERS, *Service):
        assert found[name]["healthcheck"]["test"] and found[name]["volumes"]
    for name in Service:
        waits_for = found[name]["depends_on"]["bootstrap"]["condition"]
        assert waits_for == "service_completed_successfully"


def test_the_profiles_add_gpu_workers_and_monitoring_all_on_loopback(tmp_path):
    found = services(tmp_path, "--profile", "gpu", "--profile", "observability")
    for name in ("segment-gpu", "classify-gpu"):
        (device,) = found[name]["deploy"]["resources"]["reservations"]["devices"]
        assert device["capabilities"] == ["gpu"]
    mounts = [m for name in ("prometheus", "grafana") for m in found[name]["volumes"]]
    assert all(Path(mount["source"]).is_file() for mount in mounts if mount["type"] == "bind")
    ports = [port for service in found.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}


@pytest.mark.parametrize("missing", make_secrets())
def test_no_secret_has_a_default(tmp_path, missing):
    done = compose(tmp_path, make_secrets() | {missing: ""})
    assert done.returncode and "deploy/secrets.sh" in done.stderr
