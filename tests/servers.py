"""Real NATS, MinIO and PostGIS: in containers where a Docker engine answers, otherwise local."""

import os
import secrets
import time
from contextlib import ExitStack, contextmanager

from landwatch_platform.local import supervision
from landwatch_platform.local.home import Home
from landwatch_platform.local.programs import get_programs
from landwatch_platform.local.servers import MINIO_SETTINGS, set_up_servers

IMAGES = {
    "nats": "nats:2.10",
    "minio": "pgsty/silo:RELEASE.2026-08-06T00-00-00Z",
    "postgis": "postgis/postgis:18-3.6",
}


def until(condition, timeout_s=60):
    """Gives the condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {timeout_s} s"
        time.sleep(0.05)
    return value


def real_servers(folder):
    """A context that gives the fields of `Settings`. Bootstrap waits for the servers to start."""
    return _containers(folder) if _docker_answers() else _local(folder)


def _docker_answers():
    import docker

    try:
        return docker.from_env(timeout=3).ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def _local(folder):
    programs, home = get_programs(print), Home.claim(folder)
    supervisor = supervision.start(home, [set_up_servers(home, programs)], {})
    try:
        yield home.settings() | {"s3_event_arn": None}
    finally:
        supervisor.terminate()
        supervisor.wait()


@contextmanager
def _containers(folder):
    from testcontainers.core.container import DockerContainer

    password = secrets.token_hex(16)
    with ExitStack() as running:

        def start(name, port, command=None, **environment):
            image = os.environ.get(f"LANDWATCH_TEST_{name.upper()}_IMAGE", IMAGES[name])
            container = DockerContainer(image, command=command, env=environment, ports=[port])
            running.enter_context(container)
            return f"{container.get_container_host_ip()}:{container.get_exposed_port(port)}"

        nats = start("nats", 4222, f"--jetstream --user landwatch --pass {password}")
        postgis = start("postgis", 5432, POSTGRES_PASSWORD=password)
        root = {"MINIO_ROOT_USER": "landwatch", "MINIO_ROOT_PASSWORD": password}
        minio = start("minio", 9000, "server /data", **root, **MINIO_SETTINGS)
        yield {
            "database_url": f"postgresql://postgres:{password}@{postgis}/postgres",
            "nats_url": f"nats://landwatch:{password}@{nats}",
            "s3_url": f"http://{minio}",
            "s3_access_key": "landwatch",
            "s3_secret_key": password,
            "admin_token": secrets.token_hex(16),
            "scratch": str(folder / "scratch"),
        }
