"""Telling the owner what a run did."""
