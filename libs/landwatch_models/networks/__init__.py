"""The networks, each defined once. Everything in here needs torch.

A network takes standardised RGB, batch × 3 × rows × columns with sides that are multiples of 32,
and gives a logit for each class and one for a building's edge, at full or at reduced resolution.
Its `encoder` is the part that may start from published weights.
"""

from landwatch_models.card import CLASSES

OUTPUTS = len(CLASSES) + 1
