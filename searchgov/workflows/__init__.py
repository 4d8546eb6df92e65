"""Logic that admin screens and commands share."""
