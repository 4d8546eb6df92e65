"""Set-up that would take too long through the product's own doors. None of it is timed."""

from typing import Any

from benchmarks.harness import Product


def inside(product: Product, function: str, *arguments: Any) -> Any:
    """Call "module.function" of this package in a process that has the product's database."""
    module, name = function.split(".")
    return product.call(f"{__name__}.{module}", name, *arguments)
