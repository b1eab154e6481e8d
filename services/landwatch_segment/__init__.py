"""The segment service."""
