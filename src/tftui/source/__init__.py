"""Bytes from a file, a pipe or an archive, and the same bytes again when a line is shown."""
