"""Older pages give way to newer ones that are otherwise their equals."""

import numpy as np

GRACE_DAYS = 30
HALF_LIFE_DAYS = 365
FLOOR = 0.85


def freshness_factor(age_days: np.ndarray) -> np.ndarray:
    """NaN marks an undated page, which is not demoted."""
    overdue = np.fmax(age_days - GRACE_DAYS, 0)
    return FLOOR + (1 - FLOOR) / (1 + overdue / HALF_LIFE_DAYS)
