"""Correcting a query from the words of the pages that it may find."""
