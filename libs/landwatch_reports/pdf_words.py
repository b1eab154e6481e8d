"""Sentences that the case file and the site report share."""

import datetime
from importlib.metadata import version

from landwatch_analysis.survey import MappedSurvey
from landwatch_reports.words import displacement


def moment(at: datetime.datetime) -> str:
    return f"{at.astimezone(datetime.UTC):%Y-%m-%d %H:%M} UTC"


def made_by(author: str) -> str:
    made = f"Made by Landwatch {version('landwatch')}, {moment(datetime.datetime.now())}"
    return f"{made}, for {author[:60]}" if author else made


def soundness(survey: MappedSurvey) -> str:
    """What is known of its position and its quality."""
    fit = survey.alignment
    position = {
        "reference": "It is the reference, and keeps its own position.",
        "failed": "It could not be aligned with the earlier surveys.",
        "aligned": f"It lay {displacement(fit.east_m, fit.north_m)} of the reference, and now "
        f"agrees with it to {fit.residual_m:.2f} m.",
    }[fit.state]
    if fit.state == "aligned" and not fit.moved:
        position = f"It lies within {fit.shift_m + fit.residual_m:.2f} m of the reference."
    return " ".join([position, *survey.quality.flags])
