"""Ranking quality on judged collections and on USA.gov, beside OpenSearch."""
