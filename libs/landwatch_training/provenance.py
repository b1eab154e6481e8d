"""What a trained model's card says of its making."""

from landwatch_models.card import NO_GROUND, ModelCard, Source
from landwatch_training.checkpoint import History
from landwatch_training.evaluation import ALL, Evaluation
from landwatch_training.settings import Settings
from landwatch_training.start import Start
from landwatch_training.tiles import Tiles


def card_of(
    name: str, tiles: Tiles, start: Start, settings: Settings, history: History, taught: bool
) -> ModelCard:
    earlier = start.model.card
    # The earlier model's data counts even for fresh weights, since it named the open ground.
    sources = {tile.source: Source(name=tile.source) for tile in tiles}
    sources |= {source.name: source for source in earlier.data}
    labeller = "a linear head on facebook/dinov2-small and " * taught + earlier.name
    return ModelCard(
        name=name,
        architecture=start.architecture,
        resolution_m=earlier.resolution_m,
        training=(
            f"From {start}: {history.step} steps of {settings.batch} × {settings.crop_px}² px, "
            f"with {settings.optimiser}. "
            f"Ground labelled only as not a building was model-labelled by {labeller}."
        ),
        classifier=earlier.classifier,
        data=tuple(sources.values()),
        ground_learnt=ground_learnt(
            tiles, earlier.ground_learnt if start.fine_tuning else NO_GROUND
        ),
    )


def with_partner(card: ModelCard, partner: ModelCard) -> ModelCard:
    sources = {source.name: source for source in (*card.data, *partner.data)}
    fields = {
        "training": f"{card.training} Then averaged with {partner.name} ({partner.id}).",
        "classifier": card.classifier or partner.classifier,
        "data": tuple(sources.values()),
        "ground_learnt": _joined(card.ground_learnt, [partner.ground_learnt]),
    }
    return card.model_copy(update=fields)


def ground_learnt(tiles: Tiles, earlier: str) -> str:
    return _joined(earlier, [tile.outline for tile in tiles if tile.outline])


def _joined(earlier: str, outlines: list[str]) -> str:
    if set(outlines) <= {NO_GROUND}:
        return earlier
    import shapely  # Tiles with no place need no geo library.

    ground = shapely.union_all(shapely.from_wkt([earlier, *outlines]))
    return str(shapely.to_wkt(shapely.simplify(ground, 1e-6), 7))


def scores_of(evaluation: Evaluation) -> dict[str, dict[str, float]]:
    return {
        region: {cover.name.lower(): round(m.iou, 3) for cover, m in scores.pixels.classes.items()}
        for region, scores in evaluation.regions.items()
        if region != ALL
    }
