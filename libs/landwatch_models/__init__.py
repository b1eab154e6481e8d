"""Networks, inference, model cards and the default weights."""
