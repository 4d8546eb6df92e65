"""Searches to offer while a visitor types."""
