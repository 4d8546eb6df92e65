"""Keeping Python's garbage collector off the code that a process has loaded."""

import gc

# Requests and pages make many short-lived objects and few cycles. Python's default is 700.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


def collect_seldom() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def share_with_children() -> None:
    """Call before forking. A collection writes to each object, which would copy its memory."""
    gc.collect()
    gc.freeze()
