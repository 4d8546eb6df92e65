"""Settings that hold a typed list."""


def lines(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())


def comma_list(text: str) -> tuple[str, ...]:
    return lines(text.replace(",", "\n"))
