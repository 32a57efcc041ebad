"""What the log says, kept as runs, graphs and walks. It draws no conclusions."""
