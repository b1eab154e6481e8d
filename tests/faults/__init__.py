"""The fault suite. The long form: `python -m tests.faults --faults 200 --seed 1`."""
