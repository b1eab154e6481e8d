"""The failures that a person can act on. Anything else is a fault of ours."""


class LandwatchError(Exception):
    """Its text is shown to the user as it is, so it names the cause and the remedy."""


class InputError(LandwatchError):
    """A file or an option cannot be used. Trying again will not help; commands exit with 2."""
