"""What the inspector and the reader show, as rows."""
