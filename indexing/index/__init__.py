"""Keeping Meilisearch in step with PostgreSQL."""
