"""Set-up that would take too long through the product's own doors. None of it is timed."""

import json
from typing import Any

from benchmarks.harness import Product


def inside(product: Product, function: str, *arguments: Any) -> Any:
    """Call "module.function" of this package in a process that has the product's database."""
    module, name = function.split(".")
    code = f"from {__name__}.{module} import {name} as f; import json"
    code += f"; print(json.dumps(f(*{arguments!r})))"
    return json.loads(product.command("shell", "--no-imports", "--command", code))
