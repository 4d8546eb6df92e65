"""Signing in, built on django-allauth."""
