"""The layers that the site's authority would supply."""

from shapely import Polygon

from landwatch.synthetic.plan import CANAL_WIDTH_M, Place, Plan
from landwatch_contracts.enums import LayerKind

Table = dict[str, list[object]]


def site_layers(plan: Plan, register: list[Polygon]) -> dict[LayerKind, Table]:
    """The columns of each, with geometries on the plan's axes."""
    valves = [lot.centroid for lot in plan.places[Place.LOT_OVER_ASSET]]
    parcels = [*plan.lots, *(field.outline for field in plan.scene.fields)]
    return {
        LayerKind.ZONES: {
            "id": ["village", "farmland"],
            "name": ["Village limits, الحيز العمراني", "Protected farmland"],
            "buildable": [True, False],
            "geometry": [plan.village, plan.view.buffer(50).difference(plan.village)],
        },
        LayerKind.REGISTER: {
            "id": [f"B-{number:04}" for number, _ in enumerate(register, 1)],
            "geometry": list(register),
        },
        LayerKind.ASSETS: {
            "id": ["canal", *("valve" for _ in valves)],
            "name": ["Main canal", *("Buried gas valve" for _ in valves)],
            "buffer_m": [CANAL_WIDTH_M / 2 + 6, *(7.0 for _ in valves)],
            "geometry": [plan.canal, *valves],
        },
        LayerKind.PARCELS: {
            "id": [f"P-{number:04}" for number, _ in enumerate(parcels, 1)],
            "geometry": parcels,
        },
    }
