"""The `rdata` package's parser, with mends for what its version 1.1 misreads or refuses."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from nbfreq_desktop.tables.model import limits

#: R's marks for an unbound value and for the base namespace, which fitted models hold.
_UNKNOWN_MARKS = (b"\0\0\0\xfc", b"\0\0\0\xfa")
_NULL_MARK = b"\0\0\0\xfe"


def parse_objects(name: str, data: bytes) -> Any:
    """The tree of objects in an unpacked .RData or .rds file."""
    from rdata.parser import DEFAULT_ALTREP_MAP, parse_data

    expanders = dict(DEFAULT_ALTREP_MAP)
    for kind in (b"compact_intseq", b"compact_realseq"):
        expanders[kind] = partial(_sequence, name, expanders[kind])
    expanders[b"deferred_string"] = partial(_numbers_as_texts, expanders[b"deferred_string"])
    start = data.find(b"X\n\0\0\0", 0, 12)
    if start < 0 or b".Environment" not in data:
        return parse_data(data, altrep_constructor_dict=expanders)
    return _parse_with_models(data[start + 2 :], expanders)


def _sequence(name: str, expand: Any, state: Any) -> tuple[Any, np.ndarray]:
    """R stores 20:1 as a length, a start and a step. The package cuts a descending one short."""
    length, start, step = state.value
    limits.check_shape(name, int(length), 1)
    info, example = expand(replace(state, value=[1, 1, 1]))
    return info, (start + step * np.arange(int(length))).astype(example.dtype)


def _numbers_as_texts(expand: Any, state: Any) -> tuple[Any, list[Any]]:
    """R stores as.character(x) as x. The package spells out an NA in it."""
    numbers, notation = state.value
    values = np.ma.filled(numbers.value.astype(float), np.nan)
    info, texts = expand(replace(state, value=(replace(numbers, value=values), notation)))
    for row in np.flatnonzero(np.isnan(values)):
        texts[row].value = None
    return info, texts


def _parse_with_models(stream: bytes, expanders: dict[bytes, Any]) -> Any:
    """Parses R's usual binary form, taking the marks that the package does not know for NULL."""
    from rdata.parser._xdr import ParserXDR

    class Parser(ParserXDR):
        def parse_R_object(
            self, reference_list: Any = None, bytecode_rep_list: Any = None, info_int: Any = None
        ) -> Any:
            at = self.file.tell()
            if not info_int and stream.startswith(_UNKNOWN_MARKS, at):
                self.file.write(_NULL_MARK)
                self.file.seek(at)
            return super().parse_R_object(reference_list, bytecode_rep_list, info_int)

    return Parser(
        memoryview(stream), expand_altrep=True, altrep_constructor_dict=expanders
    ).parse_all()
