"""Plain functions over the model: what happened, why, and what waited for what."""
