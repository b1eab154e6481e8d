"""The chart's variables for servers outside it, which here speak only TLS."""

import shutil
import subprocess
from contextlib import closing

import httpx

from tests.deploy.containers import from_chart
from tests.deploy.deployment import Deployment

OUTSIDE = ("--set", "s3.url=https://minio:9000,trustedAuthorities=trust,keda.enabled=false")
CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 "
    "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout private.key -out public.crt"
)


def test_services_reach_all_three_over_tls_with_a_private_authority(tmp_path):
    (certs := tmp_path / "certs").mkdir()
    subprocess.run(CERTIFICATE.split(), cwd=certs, check=True, capture_output=True)
    (tmp_path / "trust").mkdir()
    shutil.copy(certs / "public.crt", tmp_path / "trust/ca.crt")

    def containers(folder, secrets):
        secrets["NATS_URL"] = f"tls://landwatch:{secrets['NATS_PASSWORD']}@nats:4222"
        database = f"landwatch:{secrets['POSTGRES_PASSWORD']}@postgres:5432/landwatch"
        secrets["DATABASE_URL"] = f"postgresql://{database}?sslmode=verify-full"
        trial, own = from_chart(folder, secrets), from_chart(folder, secrets, OUTSIDE)
        trial["nats"].arguments.extend(["--tls", "--tlscert=public.crt", "--tlskey=private.key"])
        trial["minio"].arguments.append("--certs-dir=.")
        trial["minio"].variables["MINIO_NOTIFY_NATS_ENABLE_LANDWATCH"] = "off"
        trial["postgres"].arguments.append("--ssl=on")
        servers = {name: trial[name]._replace(probes=()) for name in ("nats", "minio", "postgres")}
        return servers | {name: own[name] for name in ("bootstrap", "ingest")}

    with closing(Deployment(tmp_path, containers, working_folder=certs)) as system:
        data = system.make_cluster()
        for source, name in ("public.crt", "server.crt"), ("private.key", "server.key"):
            shutil.chown(shutil.copy(certs / source, data / name), data.stat().st_uid)
        system.start_all()
        ready = httpx.get(system.local("ingest", "http://localhost:9464/readyz"), trust_env=False)
    assert ready.json() == dict.fromkeys(("database", "store", "bus", "scratch"), "ok")
