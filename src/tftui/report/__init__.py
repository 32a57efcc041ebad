"""The outputs that need no screen. Nothing here imports Textual."""
