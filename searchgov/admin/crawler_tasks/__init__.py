"""The screens and buttons under one Crawler."""
