"""Missing-value codes as the user types them."""

from collections.abc import Iterable

from nbfreq_desktop.tables import parse_numbers
from nbfreq_desktop.tables.model.column import number_text


def format_codes(codes: Iterable[float]) -> str:
    return "; ".join(map(number_text, codes))


def parse_codes(text: str) -> tuple[float, ...]:
    """Raises ValueError with a sentence for the user."""
    if text.strip().lower() == "none":
        return ()
    return tuple(sorted(set(parse_numbers(text))))
