"""Embeds fonts with CFF outlines in a figure's PDF, as most fonts for East Asian scripts have.

matplotlib declares every font that it embeds to be TrueType. Strict readers, and journals'
checks, refuse the file if it is not. So such a font is converted as it is written.
"""

import io
from typing import Any

from matplotlib.backends.backend_pdf import PdfFile, PdfPages

#: The first bytes of an OpenType font with CFF outlines.
_CFF_TAG = b"OTTO"
#: How far a converted outline may stray, in font units, of which an em has about 1,000.
_TOLERANCE = 1.0


def as_truetype(content: bytes) -> bytes:
    """The same font with quadratic outlines. Its glyphs keep their numbers."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen
    from fontTools.ttLib import TTFont, newTable

    font = TTFont(io.BytesIO(content), recalcTimestamp=False)
    outlines, glyphs = font.getGlyphSet(), {}
    for name in font.getGlyphOrder():
        pen = TTGlyphPen(outlines)
        outlines[name].draw(Cu2QuPen(pen, _TOLERANCE, reverse_direction=True))
        glyphs[name] = pen.glyph()
    for tag in {"CFF ", "CFF2", "VORG"} & set(font.keys()):
        del font[tag]
    font.sfntVersion, font["maxp"] = "\0\1\0\0", newTable("maxp")
    builder = FontBuilder(font=font)
    builder.isTTF = True
    builder.setupGlyf(glyphs)
    builder.setupMaxp()
    font.save(file := io.BytesIO())
    return file.getvalue()


class _TrueTypeFile(PdfFile):
    def outputStream(self, ref: Any, data: bytes, *, extra: Any = None) -> None:
        if extra and "Length1" in extra and data.startswith(_CFF_TAG):
            data = as_truetype(data)
            extra = {**extra, "Length1": len(data)}
        super().outputStream(ref, data, extra=extra)


class TrueTypePages(PdfPages):
    """A PDF of several pages, all of whose fonts are TrueType."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        # matplotlib has no public way to choose the class that writes the file.
        self._file = _TrueTypeFile(file, metadata={"CreationDate": None})
