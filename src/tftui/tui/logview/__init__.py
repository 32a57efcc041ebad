"""The log view: which lines are shown, and the searches behind it."""
