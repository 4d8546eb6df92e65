"""Runs: planning them, doing their visits, and settling what they found."""
