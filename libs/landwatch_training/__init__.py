"""Data sets, training, evaluation, refinement and tuning."""
