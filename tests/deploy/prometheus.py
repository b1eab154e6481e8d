"""A real Prometheus, on the compose file's configuration and the chart's rules."""

import json
import re
import subprocess
from contextlib import contextmanager

import httpx
import yaml

from tests.deploy.tools import CHART, ROOT, tool
from tests.ops.waiting import free_port, until

RULES = CHART / "files/rules.yml"


def dashboard_queries():
    panels = json.loads((CHART / "files/dashboard.json").read_text())["panels"]
    return [re.sub(r"\$__\w+", "5m", t["expr"]) for panel in panels for t in panel["targets"]]


@contextmanager
def running_prometheus(folder, targets):
    """`targets` take the place of Compose's DNS."""
    config = yaml.safe_load((ROOT / "deploy/compose/prometheus.yml").read_text())
    (job,) = config["scrape_configs"]
    assert set(targets) <= set(job.pop("dns_sd_configs")[0]["names"])
    job["static_configs"] = [
        {"targets": [address], "labels": {"__meta_dns_name": str(name)}}
        for name, address in targets.items()
    ]
    config |= {"global": dict.fromkeys(config["global"], "1s"), "rule_files": [str(RULES)]}
    (folder / "prometheus.yml").write_text(yaml.dump(config))
    address = f"127.0.0.1:{free_port()}"
    command = [tool("prometheus"), f"--web.listen-address={address}", "--log.level=error"]
    with subprocess.Popen(command, cwd=folder) as server, httpx.Client(trust_env=False) as client:

        def ask(what, **query):
            answer = client.get(f"http://{address}/api/v1/{what}", params=query)
            return answer.raise_for_status().json()["data"]

        try:
            until(lambda: client.get(f"http://{address}/-/ready").is_success, "Prometheus")
            yield ask
        finally:
            server.kill()
