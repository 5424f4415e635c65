"""The one place where bytes become text."""

import re
from dataclasses import replace
from io import BytesIO
from typing import Any, NamedTuple

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.model.options import Ambiguity, Notice
from nbfreq_desktop.tables.model.table import Table

_WESTERN = "cp1252"
_LEGACY = {
    _WESTERN: "Western",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1256": "Arabic",
    "gb18030": "simplified Chinese",
    "big5hkscs": "traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
# With cp1250 among them, a Western £ would be read as Ł.
_CANDIDATES = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", *_LEGACY)
#: chardet looks at so many bytes, or at all if these are plain ASCII and the rest are not.
_START = 1 << 16
#: A few accents among numbers pass for another script, but with less confidence than this.
_CONFIDENT = 0.05
_FOREIGN_WORD = re.compile(r"[^\W\d]{0,10}[^\x00-\x7f][^\s,;<\"]{0,12}")


class Text(NamedTuple):
    #: In UTF-8, whatever the `encoding` of the file.
    data: bytes
    encoding: str
    #: The encodings that it may have, the likeliest first; none if the user said which.
    guesses: list[Any]


def as_utf8(name: str, data: bytes, encoding: str | None) -> Text:
    plain, guesses = data.isascii(), []
    if encoding is None:
        import chardet

        guesses = chardet.detect_all(
            data,
            ignore_threshold=True,
            max_bytes=_START if data[:_START].isascii() == plain else len(data),
            include_encodings=_CANDIDATES,
            compat_names=False,
        )
        encoding = (guesses[0]["encoding"] or "ascii").replace("ascii", "utf-8")
        encoding = encoding.replace("-", "_").removesuffix("_sig")
    try:
        if encoding != "utf_8":
            data = data.decode(encoding).encode(errors="replace")
        elif not plain:
            data.decode()
    except (UnicodeError, LookupError) as error:
        raise UserError(
            f"{name} is not a table, or its text is in another encoding; choose the encoding in "
            "the import settings, or save the table as CSV UTF-8."
        ) from error
    return Text(data, encoding, guesses)


def with_encoding(table: Table, text: Text) -> Table:
    """The table, telling of a legacy encoding that was guessed, and asking if that is in doubt."""
    encoding, options = text.encoding, table.requested
    table = replace(table, options=replace(table.options, encoding=encoding))
    if options.encoding or encoding not in _LEGACY or text.data.isascii():
        return table
    line = next(line for line in BytesIO(text.data) if not line.isascii())
    word, script = _FOREIGN_WORD.findall(line.decode())[0], _LEGACY[encoding]
    sentence = (
        f"The file does not state its encoding, and was read as {script} text, as in “{word}”. "
        "If letters look wrong, choose another in the import settings."
    )
    others = [each["encoding"] for each in text.guesses[1:] if each["encoding"] in _LEGACY]
    if not others:
        return table.noting(Notice("encoding", sentence))
    rival = min(others, key=_WESTERN.__ne__)
    undo = replace(options, encoding=rival)
    table = table.noting(Notice("encoding", sentence, undo, f"Read as {_LEGACY[rival]} text"))
    if encoding == _WESTERN or text.guesses[0]["confidence"] >= _CONFIDENT:
        return table
    readings = (
        (f"{word} ({script})", replace(options, encoding=encoding)),
        (f"{word.encode(encoding, 'replace').decode(rival, 'replace')} ({_LEGACY[rival]})", undo),
    )
    doubt = Ambiguity("The file does not state its encoding. Which is spelled right?", readings, ())
    return replace(table, ambiguities=(doubt, *table.ambiguities))
