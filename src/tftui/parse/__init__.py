"""Bytes in, typed events out. No I/O, and no version dialect gets past this package."""
