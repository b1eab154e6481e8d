"""The map's tiles. These modules need the geo libraries, so routers import them on first use."""
