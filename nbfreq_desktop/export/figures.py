"""A figure laid out at its printed size, as PNG, TIFF, PDF or SVG."""

import io
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from threading import Lock
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure as Page
from PIL import Image

from nbfreq_desktop.charts.model import Figure, Note
from nbfreq_desktop.charts.styling import Drawing, limits_of, styled
from nbfreq_desktop.charts.wording import printable
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.export.arranging import lay_out
from nbfreq_desktop.export.fonts import families_for
from nbfreq_desktop.export.truetype import TrueTypePages
from nbfreq_desktop.progress import Progress, part, silent, stages
from nbfreq_desktop.study.setup.figure_options import (
    MM_PER_INCH,
    OPTIONS,
    FigureEdits,
    FigureOptions,
    Format,
)
from nbfreq_desktop.wording import isolated

MOST_PIXELS = 150_000_000
# matplotlib's settings are global.
_matplotlib_lock = Lock()
_RASTER_OPTIONS: dict[str, dict[str, Any]] = {
    "png": {"compress_level": 3},
    "tiff": {"compression": "tiff_lzw"},
}
# Journals refuse Type 3 fonts.
_PDF_FONTS: Any = {"pdf.fonttype": 42}
# matplotlib multiplies values by sizes in pixels, which must not overflow.
_LARGEST = 1e300


def pixels(size: tuple[float, float], dpi: int) -> tuple[int, int]:
    """The width and height in pixels of a size in millimetres."""
    return round(size[0] / MM_PER_INCH * dpi), round(size[1] / MM_PER_INCH * dpi)


def check_page(size: tuple[float, float], dpi: int, points: float = FigureEdits.points) -> None:
    """Raise a UserError unless a figure can be rendered at this size, resolution and type size."""
    for name, what, value, unit in (
        ("size", "width and height", min(size), " mm"),
        ("size", "width and height", max(size), " mm"),
        ("dpi", "resolution", dpi, " dpi"),
        ("points", "type size", points, " points"),
    ):
        least, most = OPTIONS[name].bounds
        if not least <= value <= most:
            raise UserError(f"A figure's {what} must be from {least} to {most:,}{unit}.")
    width, height = pixels(size, dpi)
    if width * height > MOST_PIXELS:
        raise UserError(
            f"{width:,} × {height:,} pixels is more than the limit of {MOST_PIXELS // 10**6} "
            "million; lower the size or the resolution."
        )


def render(
    figure: Figure, options: FigureOptions, kind: Format | None = None, progress: Progress = silent
) -> bytes:
    """The file's content, in the format `kind`, or else that of the options."""
    kind = kind or options.format
    return render_all([Drawing(figure, options)], [kind], progress)[0][kind]


def render_all(
    drawings: Sequence[Drawing], kinds: Sequence[Format], progress: Progress = silent
) -> list[dict[Format, bytes]]:
    """Render each drawing in each format, and return the files of each by format.

    A drawing is laid out once for all formats. The PDFs are written as one document and then split,
    since subsetting the fonts takes most of the time.
    """
    rendered: list[dict[Format, bytes]] = []
    with _matplotlib_lock, matplotlib.rc_context(_PDF_FONTS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        warnings.filterwarnings("error", "constrained_layout not applied")
        with TrueTypePages(pdf := io.BytesIO()) as pdf_pages:
            rendered = [
                _render_one(drawing, kinds, pdf_pages, step)
                for drawing, step in stages(drawings, progress)
            ]
    if "pdf" in kinds and drawings:
        from nbfreq_desktop.export.pdf_pages import each_page

        for files, page in zip(rendered, each_page(pdf.getvalue()), strict=True):
            files["pdf"] = page
    return rendered


def _render_one(
    drawing: Drawing, kinds: Sequence[Format], pdf_pages: PdfPages, progress: Progress
) -> dict[Format, bytes]:
    """Return the files of one drawing, except the PDF, which is appended to `pdf_pages`."""
    figure, options = drawing.figure, drawing.options
    size, edits = drawing.size, options.edits_of(figure.slot)
    check_page(size, options.dpi, edits.points)
    figure, title = _printable(styled(figure, options)), _printable(edits.title or "")
    _check_range(figure)
    files: dict[Format, bytes] = {}
    with matplotlib.rc_context(_rc_params(options, edits.points, title + "".join(_texts(figure)))):
        page = Page(figsize=(size[0] / MM_PER_INCH, size[1] / MM_PER_INCH), dpi=72)
        canvas = FigureCanvasAgg(page)
        try:
            lay_out(page, figure, title, options, part(progress, 0, 0.7))
        except UserWarning as error:
            raise UserError(
                "The text leaves no room for the plot; make the figure larger or the type smaller."
            ) from error
        progress(0.7)
        if "pdf" in kinds:
            pdf_pages.savefig(page, dpi=options.dpi)
        if "svg" in kinds:
            page.savefig(
                svg := io.BytesIO(), format="svg", dpi=options.dpi, metadata={"Date": None}
            )
            files["svg"] = svg.getvalue()
        if rasters := [kind for kind in kinds if kind in _RASTER_OPTIONS]:
            # matplotlib truncates to whole pixels, where a journal's checker rounds.
            width, height = ((side + 1e-6) / options.dpi for side in pixels(size, options.dpi))
            page.set_size_inches(width, height)
            page.set_dpi(options.dpi)
            canvas.draw()
            # Without the alpha channel, which journals refuse.
            image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
            for kind in rasters:
                image.save(
                    file := io.BytesIO(), kind, dpi=(options.dpi,) * 2, **_RASTER_OPTIONS[kind]
                )
                files[kind] = file.getvalue()
    return files


def _check_range(figure: Figure) -> None:
    ends = [end for chart in figure.panels for which in "xy" for end in limits_of(chart, which)]
    if not all(abs(end) <= _LARGEST for end in ends):
        raise UserError(
            f"Values beyond {_LARGEST:g} cannot be drawn; filter them out, or use a larger unit."
        )


def _printable(value: Any) -> Any:
    """Copy a figure, or any part of one, with control characters replaced in all of its text."""
    if isinstance(value, str):
        return isolated(printable(value, keep="\n"))
    if isinstance(value, list | tuple):
        return tuple(map(_printable, value))
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: _printable(getattr(value, f.name)) for f in fields(value)})
    return value


def _texts(figure: Figure) -> Iterator[str]:
    """All text of a figure, for choosing the fonts that can print it."""
    yield from ("−×⁻⁰¹⁴", figure.caption)
    for chart in figure.panels:
        yield from (
            chart.title,
            chart.x.label,
            chart.y.label,
            chart.right.label if chart.right else "",
        )
        yield from (bracket.text for bracket in (*chart.brackets, *chart.x.sections))
        yield from (text for axis in (chart.x, chart.y) for _, text in axis.ticks or ())
        yield from (item.text if isinstance(item, Note) else item.name for item in chart.layers)


def _rc_params(options: FigureOptions, points: float, text: str) -> Any:
    """matplotlib's settings for a figure with this type size and text."""
    thin = 0.08 * points
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    ticks = {"major.width": thin, "minor.width": thin / 2, "major.size": 0.35 * points}
    ticks |= {"minor.size": 0.18 * points, "major.pad": 0.3 * points, "labelsize": points}
    return (
        defaults
        | _PDF_FONTS
        | {f"{which}tick.{key}": value for which in "xy" for key, value in ticks.items()}
        | {
            "font.family": families_for(text, options.font),
            "font.size": points,
            "text.parse_math": False,
            # Unhinted text has one width at every resolution, so a preview has the real layout.
            "text.hinting": "none",
            "svg.fonttype": "none",
            "svg.hashsalt": "nbfreq",
            "axes.titlesize": points,
            "axes.titlepad": 0.5 * points,
            "axes.labelpad": 0.4 * points,
            "axes.linewidth": thin,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.grid": options.grid,
            "axes.axisbelow": True,
            "grid.linewidth": thin / 2,
            "grid.color": "#d0d0d0",
        }
    )
