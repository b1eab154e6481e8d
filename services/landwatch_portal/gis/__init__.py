"""Findings and buildings as OGC API Features, and surveys as a STAC API."""
