"""The chart against a real kube-apiserver, under the restricted pod security profile."""

import json
import secrets
import subprocess

import pytest

from tests.deploy.tools import FORMS, call, output, render, tool
from tests.ops.waiting import free_port, until

CUSTOM_KINDS = {
    "ScaledObject": ("keda.sh", "v1alpha1"),
    "PodMonitor": ("monitoring.coreos.com", "v1"),
    "PrometheusRule": ("monitoring.coreos.com", "v1"),
}
DRY_RUN = ("apply", "--dry-run=server", "--warnings-as-errors", "--validate=strict", "-f", "-")


def definition(kind, group, version):
    """It stands in for the operator's own, so the server checks only the kind's metadata."""
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.lower()}s.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
        },
    }


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder, token, port = tmp_path_factory.mktemp("cluster"), secrets.token_hex(), free_port()
    etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    (folder / "tokens").write_text(f"{token},admin,admin,system:masters\n")
    subprocess.run(["openssl", "genrsa", "-out", folder / "key"], check=True, capture_output=True)
    flags = {
        "etcd": f"--listen-client-urls={etcd} --advertise-client-urls={etcd} "
        f"--listen-peer-urls={peer} --election-timeout=100 --heartbeat-interval=10",
        "kube-apiserver": f"--etcd-servers={etcd} --secure-port={port} --cert-dir=. "
        "--bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none "
        "--token-auth-file=tokens --service-account-issuer=test --service-account-key-file=key "
        "--service-account-signing-key-file=key --service-cluster-ip-range=10.0.0.0/24",
    }
    with (folder / "log").open("w") as log:
        servers = [
            subprocess.Popen([tool(name), *line.split()], cwd=folder, stdout=log, stderr=log)
            for name, line in flags.items()
        ]
    access = (
        f"--server=https://127.0.0.1:{port}",
        f"--token={token}",
        f"--certificate-authority={folder}/apiserver.crt",
        f"--cache-dir={folder}/cache",
        "--namespace=landwatch",
    )
    try:
        until(lambda: not call("kubectl", *access, "get", "--raw=/readyz").returncode, "the server")
        labels = {f"pod-security.kubernetes.io/{how}": "restricted" for how in ("enforce", "warn")}
        metadata = {"name": "landwatch", "labels": labels}
        items = [{"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}]
        items += [definition(kind, *place) for kind, place in CUSTOM_KINDS.items()]
        listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
        output("kubectl", *access, "create", "-f", "-", given=listed)
        output("kubectl", *access, "wait", "--for=condition=Established", "crd", "--all")
        yield lambda given: call("kubectl", *access, *DRY_RUN, given=given)
    finally:
        for server in servers:
            server.kill()
            server.wait()


@pytest.mark.parametrize("form", FORMS)
def test_the_server_accepts_the_chart_without_a_warning(kubectl, form):
    done = kubectl(render(*FORMS[form]))
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("deployment.apps/") == 8


def test_the_server_would_refuse_a_pod_that_may_run_as_root(kubectl):
    done = kubectl(render(*FORMS["gpu"]).replace("runAsNonRoot: true", "runAsNonRoot: false"))
    assert done.returncode and "would violate PodSecurity" in done.stderr
