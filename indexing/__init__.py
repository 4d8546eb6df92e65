"""From the web to the index."""
