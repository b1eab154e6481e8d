"""The synthetic site, pushed through the real services."""
