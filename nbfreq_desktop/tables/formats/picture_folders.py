"""A folder of pictures as a table: one row of grey pixels for each, labelled by its subfolder."""

import os
import re
from collections import Counter
from pathlib import Path

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent, stages
from nbfreq_desktop.tables import Column, Notice, Skipped, Table
from nbfreq_desktop.tables.formats import recordings
from nbfreq_desktop.tables.model.table import counted

MOST_IMAGES, MOST_SIDE, MOST_PIXELS = 20_000, 48, 80_000_000
NAME, LABEL = "File", "Folder"
PIXEL = re.compile(r"Pixel \d+,(\d+)")
_SUFFIXES = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".pgm", ".ppm"}
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "PPM")


def pixel_columns(images: np.ndarray) -> list[Column]:
    return [
        Column.of_numbers(f"Pixel {line + 1},{place + 1}", images[:, line, place])
        for line, place in np.ndindex(images.shape[1:])
    ]


def _files(folder: Path, progress: Progress) -> tuple[dict[str, Path], bool]:
    """Those of the commonest kind, by their names within it, and whether they are pictures."""
    kinds = (_SUFFIXES, recordings.SOUND_SUFFIXES, recordings.TABLE_SUFFIXES)
    found: tuple[list[Path], ...] = ([], [], [])
    for place, folders, files in os.walk(folder):
        progress(0.0)
        folders[:] = [name for name in folders if name[0] != "." and name != "__MACOSX"]
        paths = [Path(place, name) for name in files if name[0] != "."]
        for own, suffixes in zip(found, kinds, strict=True):
            own += [path for path in paths if path.suffix.lower() in suffixes and path.is_file()]
        if max(map(len, found)) > MOST_IMAGES:
            raise UserError(
                f"{folder.name} holds more than the {MOST_IMAGES:,} pictures or recordings that "
                "can be opened; choose a folder with fewer."
            )
    # A picture or a sound often has a text file beside it, so tables must be well ahead.
    most = max(found, key=lambda own: len(own) / (3 if own is found[2] else 1))
    names = (path.relative_to(folder).as_posix() for path in sorted(most))
    legible = (name.encode(errors="replace").decode() for name in names)
    return dict(zip(legible, sorted(most), strict=True)), most is found[0]


def _grey(path: Path) -> np.ndarray:
    """Upright, from 0 to 255, on white where it is transparent, and at most `MOST_SIDE` across."""
    from PIL import Image, ImageOps

    with Image.open(path, formats=_FORMATS) as opened:
        if opened.width * opened.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        opened.draft("L", (2 * MOST_SIDE, 2 * MOST_SIDE))
        image = ImageOps.exif_transpose(opened)
    scale = 257 if image.mode.startswith("I;16") else 1
    if image.has_transparency_data and scale == 1:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("F")
    image.thumbnail((MOST_SIDE, MOST_SIDE), Image.Resampling.BOX, reducing_gap=None)
    return np.asarray(image) / scale


def read_folder(
    folder: Path, progress: Progress = silent, size: tuple[int, int] | None = None
) -> Table:
    """`size` is the height and width to bring pictures to; None is their commonest."""
    from PIL import Image

    files, pictures = _files(folder, progress)
    if not pictures:
        return recordings.read_recordings(folder, files, progress)
    images, skipped = {}, []
    for name, _ in stages(list(files), part(progress, 0, 0.9)):
        try:
            images[name] = _grey(files[name])
        except Image.DecompressionBombError:
            skipped.append(Skipped(name, "", f"more than {MOST_PIXELS:,} pixels"))
        except (OSError, ValueError, SyntaxError):
            skipped.append(Skipped(name, "", "not readable as a picture"))
    if not images:
        raise UserError(
            f"{folder.name} holds no pictures that can be read; choose a folder of PNG, JPEG, "
            "TIFF, BMP, GIF or WebP files, or of CSV or WAV recordings."
        )
    height, width = size or Counter(image.shape for image in images.values()).most_common(1)[0][0]
    stack = np.empty((len(images), height, width), order="F")
    for index, image in enumerate(images.values()):
        progress(0.9 + 0.1 * index / len(images))
        fitted = Image.fromarray(image).resize((width, height), Image.Resampling.BILINEAR)
        stack[index] = np.asarray(fitted)
    remarks = [f"Each picture is held in shades of grey at {width} × {height} pixels."]
    if skipped:
        remarks.append(
            f"{counted(len(skipped), 'file')} could not be read, such as {skipped[0].where}."
        )
    columns = [Column.of_texts(NAME, images)]
    # The folder that a picture lies in, so that train/cat and test/cat are one class.
    if any(labels := [Path(name).parent.name for name in images]):
        columns.append(Column.of_texts(LABEL, labels))
    return Table(
        folder.name,
        (*columns, *pixel_columns(stack)),
        np.arange(1, len(images) + 1),
        skipped=tuple(skipped),
        remarks=tuple(Notice("pictures", remark) for remark in remarks),
    )
