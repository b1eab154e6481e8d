"""Landwatch finds new buildings and lost farmland in drone orthophotos."""
