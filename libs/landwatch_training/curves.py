"""Loss and accuracy curves."""

from pathlib import Path

from matplotlib.figure import Figure

from landwatch_training.checkpoint import History


def draw_curves(history: History, path: Path) -> None:
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    for axes, measure in zip(figure.subplots(1, 2), ("loss", "accuracy"), strict=True):
        for prefix, label in ("", "training"), ("validation_", "validation"):
            values = {point.step: getattr(point, prefix + measure) for point in history.points}
            if known := {step: value for step, value in values.items() if value is not None}:
                axes.plot(list(known), list(known.values()), marker=".", label=label)
        axes.set(xlabel="Step", title=f"{measure.capitalize()} on augmented crops")
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(path, dpi=110)
