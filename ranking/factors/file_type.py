"""A web page reads better on any device than a PDF or an Office file."""

from collections.abc import Iterable

import numpy as np

DOCUMENT = 0.88


def file_type_factor(file_types: Iterable[str]) -> np.ndarray:
    return np.array([1 if file_type == "html" else DOCUMENT for file_type in file_types])
