"""The rows of the timeline pane."""
