"""Landwatch finds new buildings and lost farmland in drone orthophotos."""

from typing import TYPE_CHECKING, Any

from landwatch_contracts.errors import InputError, LandwatchError

if TYPE_CHECKING:
    from landwatch.api import ImageryOptions, LayerOptions, Results, run

__all__ = ["ImageryOptions", "InputError", "LandwatchError", "LayerOptions", "Results", "run"]


def __getattr__(name: str) -> Any:
    """Imports the API on first use, so that the command line starts without GDAL."""
    if name not in __all__:
        raise AttributeError(f"module 'landwatch' has no attribute {name!r}")
    from landwatch import api

    return getattr(api, name)
