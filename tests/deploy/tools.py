"""Helm, Compose, Kubernetes and Prometheus, got from conda-forge on first use."""

import functools
import os
import subprocess
from pathlib import Path

import yaml

from landwatch_platform.local.programs import _install, cache_folder

ROOT = Path(__file__).parents[2]
CHART = ROOT / "deploy/helm/landwatch"
PACKAGES = (
    "docker-compose",
    "etcd",
    "kubernetes-client",
    "kubernetes-helm",
    "kubernetes-server",
    "prometheus",
)
EXTERNAL = ("--set", "s3.url=https://s3.test,nats.monitoringEndpoint=nats.test:8222")
TRIAL = ("--values", CHART / "values-trial.yaml")
EVERYTHING = (
    "--set",
    "ingress.enabled=true,ingress.host=landwatch.test,ingress.s3Host=s3.landwatch.test,"
    "ingress.tlsSecret=tls,ingress.className=nginx,monitoring.enabled=true,keda.enabled=true,"
    "backup.claim=backups,trustedAuthorities=trust,otlpEndpoint=http://collector.test:4318",
)
FORMS = {
    "gpu": EXTERNAL,
    "cpu": (*EXTERNAL, "--values", CHART / "values-cpu.yaml"),
    "trial": TRIAL,
    "restore": (*EXTERNAL, "--set", "backup.claim=backups,backup.restore=true"),
    "everything": (*TRIAL, *EVERYTHING),
}


@functools.cache
def tool(name):
    prefix = cache_folder() / "deploy-tools"
    if not (prefix / "complete").exists():
        _install(PACKAGES, prefix)
    return next(path for path in prefix.rglob(name) if path.is_file() and os.access(path, os.X_OK))


def call(name, *arguments, given=None):
    """No variable of the caller's gets through, and the tool is told of no cluster or engine."""
    nowhere = ROOT / "build/nothing"
    alone = {"HOME": str(nowhere), "KUBECONFIG": str(nowhere), "DOCKER_HOST": f"unix://{nowhere}"}
    command = [tool(name), *arguments]
    return subprocess.run(command, input=given, env=alone, capture_output=True, text=True)


def output(name, *arguments, given=None):
    done = call(name, *arguments, given=given)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@functools.cache
def render(*options):
    return output("helm", "template", "landwatch", CHART, "--namespace", "landwatch", *options)


def manifests(form, kind):
    """By component. `form` names one of FORMS, or gives Helm's options."""
    return {
        found["metadata"]["labels"]["app.kubernetes.io/component"]: found
        for found in yaml.safe_load_all(render(*FORMS.get(form, form)))
        if found and found["kind"] == kind
    }


def make_secrets():
    text = subprocess.check_output([ROOT / "deploy/secrets.sh"], text=True)
    return dict(line.split("=") for line in text.split())


def compose(folder, secrets, *options):
    (folder / "env").write_text("".join(f"{key}={value}\n" for key, value in secrets.items()))
    files = "--file", ROOT / "docker-compose.yml", "--env-file", folder / "env"
    return call("docker-compose", *files, *options, "config", "--format", "json")
