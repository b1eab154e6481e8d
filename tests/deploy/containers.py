"""What the compose file and the chart would run, each as a program's arguments and variables."""

import json
import re
from typing import NamedTuple

from tests.deploy.tools import ROOT, compose, manifests


class Container(NamedTuple):
    arguments: list[str]
    variables: dict[str, str]
    health_check: list[str] | None = None
    probes: tuple[str, ...] = ()


def from_compose(folder, secrets):
    services = json.loads(compose(folder, secrets).stdout)["services"]
    return {
        name: Container(
            own["command"], own.get("environment", {}), own.get("healthcheck", {}).get("test")
        )
        for name, own in services.items()
    }


def from_chart(_, secrets, form="trial"):
    kinds = "Deployment", "Job", "StatefulSet"
    found = {name: own for kind in kinds for name, own in manifests(form, kind).items()}
    return {
        name: _as_kubelet_would(own["spec"]["template"]["spec"]["containers"][0], secrets)
        for name, own in found.items()
    }


def image_variables():
    """Those that the Dockerfile's runtime stage sets, besides PATH."""
    stage = (ROOT / "Dockerfile").read_text().partition("AS runtime")[2]
    pairs = re.search(r"^ENV (.*)$", stage, re.MULTILINE)[1].split()
    return dict(pair.split("=") for pair in pairs if not pair.startswith("PATH="))


def _as_kubelet_would(container, secrets):
    variables = {}

    def expand(text):
        return re.sub(r"\$\((\w+)\)", lambda match: variables[match[1]], text)

    for variable in container["env"]:
        reference = variable.get("valueFrom", {}).get("secretKeyRef")
        if reference is None:
            variables[variable["name"]] = expand(variable["value"])
        elif reference["key"] in secrets or not reference["optional"]:
            variables[variable["name"]] = secrets[reference["key"]]
    ports = {port["name"]: port["containerPort"] for port in container.get("ports", [])}
    asked = [own.get("httpGet") for key, own in container.items() if key.endswith("Probe")]
    probes = [f"http://127.0.0.1:{ports.get(p['port'], p['port'])}{p['path']}" for p in asked if p]
    return Container(list(map(expand, container["args"])), variables, probes=tuple(probes))
