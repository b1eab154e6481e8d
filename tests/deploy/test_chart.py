import tomllib

import pytest
import yaml

from landwatch_contracts.routes import ROUTES, STREAM, Service
from tests.deploy.tools import CHART, FORMS, ROOT, call, manifests, output, render


def pods(form):
    deployments = manifests(form, "Deployment")
    return {name: found["spec"]["template"]["spec"] for name, found in deployments.items()}


@pytest.mark.parametrize("form", FORMS)
def test_lint(form):
    assert "0 chart(s) failed" in output("helm", "lint", "--strict", CHART, *FORMS[form])


def test_each_service_has_a_deployment_with_probes_limits_and_a_budget():
    assert set(pods("gpu")) == set(manifests("gpu", "PodDisruptionBudget")) == set(Service)
    for pod in pods("gpu").values():
        (container,) = pod["containers"]
        assert {"startupProbe", "livenessProbe", "readinessProbe"} <= set(container)
        assert container["resources"]["limits"]["memory"]
        assert pod["enableServiceLinks"] is False


@pytest.mark.parametrize(
    ("form", "on_gpu"), [("gpu", {"segment", "classify"}), ("cpu", set()), ("trial", set())]
)
def test_only_the_networks_ask_for_gpu_nodes(form, on_gpu):
    for name, pod in pods(form).items():
        (container,) = pod["containers"]
        signs = [
            container["resources"]["limits"].get("nvidia.com/gpu"),
            container["image"].endswith("-gpu"),
            pod["nodeSelector"],
            pod.get("tolerations"),
        ]
        assert list(map(bool, signs)) == [name in on_gpu] * 4, name


def test_keda_watches_every_consumer_and_only_gpu_pods_go_down_to_zero():
    scalers = {name: found["spec"] for name, found in manifests("gpu", "ScaledObject").items()}
    watched = {
        (name, trigger["metadata"]["stream"], trigger["metadata"]["consumer"])
        for name, spec in scalers.items()
        for trigger in spec["triggers"]
    }
    assert watched == {(route.receiver, STREAM, route.consumer) for route in ROUTES}
    idle = {name for name, spec in scalers.items() if not spec["minReplicaCount"]}
    assert idle == {"segment", "classify"}


def test_without_keda_every_service_runs():
    assert all(found["spec"]["replicas"] for found in manifests("trial", "Deployment").values())


def test_secrets_come_by_reference_and_only_bootstrap_gets_the_admin_token():
    assert not manifests("everything", "Secret")
    assert render(*FORMS["everything"]).count("key: ADMIN_TOKEN") == 1
    for variable in pods("gpu")["portal"]["containers"][0]["env"]:
        if variable["name"].endswith(("_KEY", "DATABASE_URL", "NATS_URL")):
            assert "secretKeyRef" in variable["valueFrom"]


def test_one_service_s_settings_reach_no_other():
    names = {n: {v["name"] for v in pod["containers"][0]["env"]} for n, pod in pods("cpu").items()}
    assert {name for name in names if "LANDWATCH_LANES" in names[name]} == {"segment", "classify"}


def test_browsers_get_a_public_s3_endpoint_with_cors():
    (minio,) = manifests("everything", "StatefulSet")["minio"]["spec"]["template"]["spec"][
        "containers"
    ]
    portal = pods("everything")["portal"]["containers"][0]
    assert {"name": "MINIO_API_CORS_ALLOW_ORIGIN", "value": "https://landwatch.test"} in minio[
        "env"
    ]
    public = {"name": "LANDWATCH_S3_PUBLIC_URL", "value": "https://s3.landwatch.test"}
    assert public in portal["env"]
    rules = manifests("everything", "Ingress")["portal"]["spec"]["rules"]
    assert {rule["host"] for rule in rules} == {"landwatch.test", "s3.landwatch.test"}


def test_a_missing_server_is_named_with_its_remedy():
    done = call("helm", "template", CHART, "--set", "keda.enabled=false")
    assert done.returncode and "Set s3.url" in done.stderr


def test_the_chart_and_the_compose_file_name_this_release():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == version
    assert f"landwatch:{version}}}" in (ROOT / "docker-compose.yml").read_text()
