"""The bands of a cover: what the model says of each pixel, as uint8."""

CLASS = 0
"""The `LandCover`: a building where `BUILDING` is over a half, or else the likeliest ground."""
BUILDING = 1
"""The probability of a building, with 255 for certainty."""
EDGE = 2
"""The probability of a building's edge, which parts roofs that touch."""
CERTAINTY = 3
"""The probability of the class in `CLASS`. It is never 0, except where there is no data."""
