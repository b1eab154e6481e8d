"""Footprints, change, zoning and the register audit."""
