"""The change-detect service."""
