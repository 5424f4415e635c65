"""The one place where bytes become text."""

import codecs
import locale
import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.model.options import Notice
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.wording import isolated

#: The code pages in which Windows saves text, and their scripts.
CODE_PAGES = {
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp949": "Korean",
}
_SCRIPTS = {"utf_8": "UTF-8", **CODE_PAGES, "mac_roman": "Western, Mac"}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
#: What chardet calls Windows's two Chinese code pages.
_SUPERSETS = {"gbk": "gb18030", "cp950": "big5hkscs"}
#: No code page uses a byte below "@" inside a letter, so this never cuts one in two.
_WORD_BEYOND_ASCII = re.compile(rb"[A-Za-z]{0,12}[\x80-\xff][@-\xff]*")
#: The sample word is the most telling among so many, and is shown up to so many letters.
_WORDS_COMPARED, _SHOWN_LETTERS = 200, 20


class Text(NamedTuple):
    #: In UTF-8, whatever the `encoding` of the file.
    data: bytes
    encoding: str
    #: The file's own bytes, if its letters may have been misread.
    doubtful: bytes = b""


def own_code_page() -> str:
    """The code page in which Excel saves text on this computer, or cp1252 where it has none."""
    name = codecs.lookup(locale.getencoding()).name
    name = _SUPERSETS.get(name, name)
    return name if name in CODE_PAGES else "cp1252"


def as_utf8(name: str, data: bytes, encoding: str | None) -> Text:
    """The text in the given encoding, or else in the one that chardet finds.

    A byte that the encoding lacks becomes U+FFFD.
    """
    is_guess = encoding is None
    if encoding is None:
        import chardet

        code_page = own_code_page()
        found = chardet.detect(
            data,
            max_bytes=max(len(data), 1),
            include_encodings=(*_UNICODE, code_page),
            no_match_encoding=code_page,
            compat_names=False,
        )["encoding"]
        encoding = (found or "ascii").replace("ascii", "utf-8").replace("-", "_")
        encoding = encoding.removesuffix("_sig")
    if encoding == "utf_8" and data.isascii():
        return Text(data, encoding)
    try:
        text = data.decode(encoding, "replace")
    except (UnicodeError, LookupError) as error:
        raise UserError(
            f"{name} cannot be read in the encoding “{encoding}”; choose another, such as cp1252."
        ) from error
    in_doubt = is_guess and (encoding in CODE_PAGES or (encoding == "utf_8" and "\ufffd" in text))
    return Text(text.encode(errors="replace"), encoding, data if in_doubt else b"")


def _shown(word: str) -> str:
    return word[:_SHOWN_LETTERS].rstrip("]}|")


def with_encoding(table: Table, text: Text) -> Table:
    """The table, with a notice that offers a word's other spellings if the encoding is in doubt."""
    table = replace(table, options=replace(table.options, encoding=text.encoding))
    if text.doubtful.isascii():
        return table
    words = (found[0] for found in _WORD_BEYOND_ASCII.finditer(text.doubtful))
    word = max(islice(words, _WORDS_COMPARED), key=lambda each: len(set(each) - set(range(128))))
    own = _shown(word.decode(text.encoding, "replace"))
    spellings = {own: text.encoding}
    for encoding in _SCRIPTS:
        with suppress(UnicodeError):
            spellings.setdefault(_shown(word.decode(encoding)), encoding)
    choices = tuple(
        (
            f"{isolated(spelling)} ({_SCRIPTS[encoding]})",
            replace(table.requested, encoding=encoding),
        )
        for spelling, encoding in spellings.items()
        if spelling != own
    )
    sentence = (
        f"The file does not state its encoding, and was read as {_SCRIPTS[text.encoding]} text, "
        f"as in “{isolated(own)}”."
    )
    return table.noting(Notice("encoding", sentence, action="Other spellings", choices=choices))
