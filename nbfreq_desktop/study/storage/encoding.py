"""The setup as JSON. Every edit passes through it too, so whatever an edit makes can be saved."""

from typing import Any

import msgspec
import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.setup.model import Setup


def _plain(value: object) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be stored")


def to_json(content: object) -> bytes:
    return msgspec.json.encode(content, enc_hook=_plain)


def as_saved(setup: Setup) -> Setup:
    """The setup as it would be read back from a file. Raises `UserError` if it could not be."""
    try:
        return msgspec.json.decode(to_json(setup), type=Setup)
    except (msgspec.MsgspecError, UnicodeError, OverflowError) as error:
        raise UserError(f"That setting cannot be kept ({error}); choose another value.") from error
