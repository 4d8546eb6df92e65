"""Finding pages by what they mean, with a small local sentence model."""
