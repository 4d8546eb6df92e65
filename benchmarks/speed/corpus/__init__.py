"""The pages and queries that both sides are given."""
