"""Writes one run's events into its `Run`, with a recorder for each side of the run."""
