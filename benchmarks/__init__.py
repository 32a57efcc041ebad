"""Benchmarks, for Linux. Run `compare`, `scaling` or `live` with `python -m`, from the checkout."""


class Failed(Exception):
    """A program did not do what was to be measured, so there is no figure."""
