"""How this layer tells the ones above it what happened."""

from django.dispatch import Signal

# The engine has taken a batch of changes. Arguments: page_ids, agency_ids.
pages_indexed = Signal()

# A run has ended, however it ended.
crawl_ended = Signal()
