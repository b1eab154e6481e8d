import datetime
from types import SimpleNamespace

import geopandas
import httpx
import pytest

from tests.e2e.receiver import Receiver
from tests.servers import until

SITE = "كفر الشيخ, 제주 <b> @here"
ZONE = "أرض زراعية <i>"
PARCEL = '=HYPERLINK("x") 필지 '
SECRET = "s3cr3t-t0ken"


@pytest.fixture(scope="session")
def town(stack, farmland, tmp_path_factory):
    """A site whose names are all awkward, with a subscriber of each sort, after two surveys."""
    folder = tmp_path_factory.mktemp("town")
    zones, parcels = geopandas.read_file(farmland.zones), geopandas.read_file(farmland.parcels)
    zones.assign(name=ZONE).to_file(folder / "zones.gpkg")
    parcels.assign(id=PARCEL + parcels["id"]).to_file(folder / "parcels.gpkg")
    house = farmland.findings[farmland.findings["verdict"] == "illegal"].head(1)
    house.centroid.buffer(3).to_file(folder / "district.gpkg")
    for kind in ("zones", "parcels"):
        stack.client.layer(SITE, kind, folder / f"{kind}.gpkg")

    receivers = {name: Receiver() for name in ("chat", "district", "demolitions", "broken")}
    receivers["broken"].status = 503
    chat, broken = (receivers[name].url.replace("http://", "") for name in ("chat", "broken"))
    subscribers = {
        "mail": ["mailto:inspector@example.org"],
        "bounce": ["nobody@example.org"],
        "chat": [f"json://{chat}"],
        "district": [receivers["district"].url, "--area", folder / "district.gpkg"],
        "demolitions": [
            *(receivers["demolitions"].url, "--verdict", "info"),
            *("--kind", "demolished_building"),
        ],
        "broken-chat": [f"json://user:{SECRET}@{broken}/{SECRET}"],
        "broken-hook": [f"http://user:{SECRET}@{broken}/{SECRET}?key={SECRET}"],
    }
    ids = {
        name: stack.command("subscribe", *arguments, "--site", SITE, "--name", name).split()[-1]
        for name, arguments in subscribers.items()
    }
    surveys = stack.upload(SITE, *farmland.images)
    until(lambda: all(survey.has_cog for survey in stack.client.surveys(SITE)))

    made = {"name": "gis", "role": "inspector", "sites": [SITE]}
    token = stack.client.call("POST", "/tokens", json=made)["token"]
    headers = {"authorization": f"Bearer {token}"}
    with httpx.Client(base_url=stack.home.portal_url, headers=headers, timeout=60) as http:
        yield SimpleNamespace(
            site=SITE,
            zone=ZONE,
            parcel=PARCEL,
            secret=SECRET,
            ids=ids,
            receivers=receivers,
            house=house.to_crs(4326).geometry.iloc[0],
            surveys=surveys,
            flown=datetime.date(2026, 7, 1),
            findings=stack.findings(SITE),
            token=token,
            http=http,
        )
    for subscription in ids.values():
        stack.client.call("DELETE", f"/subscriptions/{subscription}")
    for receiver in receivers.values():
        receiver.close()


@pytest.fixture(scope="session")
def outsider(stack):
    """An inspector of another site."""
    made = {"name": "outsider", "role": "inspector", "sites": ["elsewhere"]}
    token = stack.client.call("POST", "/tokens", json=made)["token"]
    with httpx.Client(base_url=stack.home.portal_url, auth=("any", token)) as http:
        yield http
