"""Rasters and layers in, grids, blocks, quality and alignment."""
