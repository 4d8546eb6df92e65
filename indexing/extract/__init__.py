"""From downloaded bytes to text and metadata. Plain functions, free of Django."""
