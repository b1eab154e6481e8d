"""The demo's steps, told as they happen."""

import queue
import shlex
import time
from collections.abc import Iterator
from pathlib import Path

import click

from landwatch.client import Client
from landwatch.demo.receiver import Feature, Receiver
from landwatch.demo.stack import temporary_stack
from landwatch.synthetic import SyntheticSite, draw_site
from landwatch_contracts.enums import LayerKind, Verdict
from landwatch_contracts.errors import InputError, LandwatchError
from landwatch_reports.folder import REPORT, check_out

SITE = "synthetic-delta"
ALERT_PATIENCE_S = 60
COLOURS: dict[str, str] = {Verdict.ILLEGAL: "red", Verdict.INSPECT: "yellow"}


def run_demo(out: Path, seed: int) -> None:
    check_out(out)
    _step("Drawing a synthetic farmland site on two dates")
    site = draw_site(out / SITE, seed=seed)
    _step("Starting NATS, MinIO, PostGIS and the services")
    try:
        with (
            Receiver() as receiver,
            temporary_stack(lambda line: click.echo(f"  {line}")) as home,
            Client(home.portal_url, home.token) as client,
        ):
            _push(site, client, receiver)
            _step("Exporting the results, and stopping everything")
            client.export(SITE, out)
    except InputError:
        raise
    except LandwatchError as error:
        raise LandwatchError(f"{error}\nFor this site:\n  {_run_command(site, out)}") from error
    click.echo(f"\nReport: {click.format_filename((out / REPORT).absolute())}")


def _push(site: SyntheticSite, client: Client, receiver: Receiver) -> None:
    _step(f"Storing the layers, and subscribing {receiver.url}")
    for kind, path in _layers(site).items():
        client.layer(SITE, kind, path)
    receiver.secret = client.subscribe(receiver.url, SITE).secret
    told: set[str] = set()
    for image in site.images:
        _step(f"Uploading {image.name}")
        (upload,) = client.upload(SITE, [image])
        uploaded = time.monotonic()
        client.wait(upload)
        due = client.findings(SITE, verdict=list(COLOURS))
        for alert in _alerts(receiver, {feature["id"] for feature in due}, told):
            click.echo(f"  Alert after {time.monotonic() - uploaded:.1f} s, signature verified:")
            for feature in alert:
                _print_finding(feature)


def _alerts(receiver: Receiver, due: set[str], told: set[str]) -> Iterator[list[Feature]]:
    """Each alert as it arrives, until every finding that is due has been told."""
    while due - told:
        try:
            alert = receiver.alerts.get(timeout=ALERT_PATIENCE_S)
        except queue.Empty:
            raise LandwatchError(
                f"No alert came within {ALERT_PATIENCE_S} s. `landwatch run` needs no servers."
            ) from None
        told.update(feature["id"] for feature in alert)
        yield alert


def _print_finding(feature: Feature) -> None:
    finding = feature["properties"]
    withdrawn = finding.get("status") == "withdrawn"
    label = "withdrawn" if withdrawn else finding["verdict"]
    click.secho(f"    {label:10}", fg=COLOURS.get(label), bold=True, nl=False)
    click.echo(f"{finding['kind']}, {finding['area_m2']:.0f} m², parcel {finding['parcel_id']}")
    click.echo(f"{'':14}{finding['reason']}")


def _layers(site: SyntheticSite) -> dict[LayerKind, Path]:
    return {
        LayerKind.ZONES: site.zones,
        LayerKind.REGISTER: site.register,
        LayerKind.ASSETS: site.assets,
        LayerKind.PARCELS: site.parcels,
    }


def _run_command(site: SyntheticSite, out: Path) -> str:
    layers = [word for kind, path in _layers(site).items() for word in (f"--{kind}", path)]
    return shlex.join(map(str, ["landwatch", "run", *site.images, *layers, "--out", out]))


def _step(text: str) -> None:
    click.secho(text, bold=True)
