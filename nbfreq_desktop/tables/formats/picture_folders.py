"""A folder of pictures as a table: one row of pixels for each, labelled by its subfolder.

As in a JPEG, colour is held apart from brightness and more coarsely: a picture's *tints* are how
much redder and how much bluer than grey it is, in squares of `TINT_SIDE` pixels.
"""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent, stages
from nbfreq_desktop.tables import Column, Notice, Skipped, Table
from nbfreq_desktop.tables.formats import recordings
from nbfreq_desktop.wording import count

MOST_IMAGES, MOST_SIDE, MOST_IMAGE_PIXELS = 20_000, 48, 80_000_000
#: The names of the columns for each picture's file and subfolder.
NAME, LABEL = "File", "Folder"
#: Matches the names that `pixel_columns` gives, and captures the pixel's column number.
PIXEL = re.compile(r"Pixel \d+,(\d+)")
#: Matches the names of the columns of tints.
TINT = re.compile(r"(Redness|Blueness) \d+,\d+")
TINT_SIDE = 4
#: What red, green and blue each add to the brightness (ITU-R BT.601).
_LUMA = np.array([0.299, 0.587, 0.114])
# Tints within this many levels of grey come from compression.
_FAINTEST_TINT = 2
_PICTURE_SUFFIXES = {
    ".png",
    ".jpg",
    ".jpeg",
    ".tif",
    ".tiff",
    ".bmp",
    ".gif",
    ".webp",
    ".pgm",
    ".ppm",
}
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "PPM")


def pixel_columns(images: np.ndarray) -> list[Column]:
    """One table column for each pixel. `images` has the shape (images, height, width)."""
    return [
        Column.of_numbers(f"Pixel {y + 1},{x + 1}", images[:, y, x])
        for y, x in np.ndindex(images.shape[1:])
    ]


def tint_shape(height: int, width: int) -> tuple[int, int]:
    """The height and width of the tints of a picture of this size."""
    return -(-height // TINT_SIDE), -(-width // TINT_SIDE)


def in_colour(grey: np.ndarray, tints: np.ndarray) -> np.ndarray:
    """A picture's red, green and blue from 0 to 255, along a last axis."""
    red, blue = (resized(plane, grey.shape) for plane in tints)
    green = -(_LUMA[0] * red + _LUMA[2] * blue) / _LUMA[1]
    return np.clip(grey[..., None] + np.dstack([red, green, blue]), 0, 255)


def resized(plane: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """One channel of a picture at another height and width."""
    from PIL import Image

    image = Image.fromarray(plane.astype(np.float32))
    return np.asarray(image.resize((shape[1], shape[0]), Image.Resampling.BILINEAR))


def _files_to_read(folder: Path, progress: Progress) -> tuple[dict[str, Path], bool]:
    """The files of the folder's commonest kind: pictures, sounds or tables.

    Returns them by their paths relative to the folder, and whether they are pictures.
    """
    kinds = (_PICTURE_SUFFIXES, recordings.SOUND_SUFFIXES, recordings.TABLE_SUFFIXES)
    found: tuple[list[Path], ...] = ([], [], [])
    for directory, folders, files in os.walk(folder):
        progress(0.0)
        folders[:] = [name for name in folders if name[0] != "." and name != "__MACOSX"]
        paths = [Path(directory, name) for name in files if name[0] != "."]
        for of_kind, suffixes in zip(found, kinds, strict=True):
            of_kind += [
                path for path in paths if path.suffix.lower() in suffixes and path.is_file()
            ]
        if max(map(len, found)) > MOST_IMAGES:
            raise UserError(
                f"{folder.name} holds more than the {MOST_IMAGES:,} pictures or recordings that "
                "can be opened; choose a folder with fewer."
            )
    # Pictures and sounds often come with text files, so a table counts only a third.
    commonest = max(found, key=lambda of_kind: len(of_kind) / (3 if of_kind is found[2] else 1))
    names = (path.relative_to(folder).as_posix() for path in sorted(commonest))
    printable = (name.encode(errors="replace").decode() for name in names)
    return dict(zip(printable, sorted(commonest), strict=True)), commonest is found[0]


class _Picture(NamedTuple):
    #: Levels from 0 to 255, at most `MOST_SIDE` pixels on each side.
    grey: np.ndarray
    #: The redness and the blueness of each of those pixels; None for a file that is grey.
    tints: np.ndarray | None
    has_more_pages: bool


def _read_picture(path: Path) -> _Picture:
    """It is turned upright by its EXIF orientation, and transparent parts become white."""
    from PIL import Image, ImageOps

    def shrunk(plane: Image.Image) -> np.ndarray:
        plane = plane.convert("F")
        plane.thumbnail((MOST_SIDE, MOST_SIDE), Image.Resampling.BOX, reducing_gap=None)
        return np.asarray(plane)

    # Given a path, Pillow maps an uncompressed file into memory, and scrambles one that is turned.
    with path.open("rb") as file, Image.open(file, formats=_FORMATS) as opened:
        if opened.width * opened.height > MOST_IMAGE_PIXELS:
            raise Image.DecompressionBombError
        opened.draft(None, (2 * MOST_SIDE, 2 * MOST_SIDE))
        image = ImageOps.exif_transpose(opened)
        # A camera's second frame is only a preview.
        has_more_pages = opened.format != "MPO" and getattr(opened, "is_animated", False)
    if image.mode.startswith("I;16"):
        # 16-bit grey runs to 65,535, which is 257 times 255.
        return _Picture(shrunk(image) / 257, None, has_more_pages)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if Image.getmodebase(image.mode) == "L":
        return _Picture(shrunk(image), None, has_more_pages)
    image = image.convert("RGB")
    grey = shrunk(image)
    tints = np.array([shrunk(image.getchannel(name)) - grey for name in "RB"])
    return _Picture(grey, tints, has_more_pages)


def _tint_columns(pictures: Sequence[_Picture], shape: tuple[int, int]) -> list[Column]:
    tints = np.zeros((len(pictures), 2, *shape), order="F")
    for index, picture in enumerate(pictures):
        if picture.tints is not None:
            tints[index] = [resized(plane, shape).round(2) for plane in picture.tints]
    return [
        Column.of_numbers(f"{name} {y + 1},{x + 1}", tints[:, plane, y, x])
        for plane, name in enumerate(("Redness", "Blueness"))
        for y, x in np.ndindex(shape)
    ]


def read_folder(
    folder: Path, progress: Progress = silent, size: tuple[int, int] | None = None
) -> Table:
    """Read a folder of pictures, or else of recordings, as a table.

    Pictures are resized to `size`, a height and a width. None uses their commonest size, and
    gives no tints if all are grey.
    """
    from PIL import Image

    files, pictures = _files_to_read(folder, progress)
    if not pictures:
        return recordings.read_recordings(folder, files, progress)
    images, skipped = {}, []
    for name, _ in stages(list(files), part(progress, 0, 0.9)):
        try:
            images[name] = _read_picture(files[name])
        except Image.DecompressionBombError:
            skipped.append(Skipped(name, "", f"more than {MOST_IMAGE_PIXELS:,} pixels"))
        except (OSError, ValueError, SyntaxError):
            skipped.append(Skipped(name, "", "not readable as a picture"))
    if not images:
        raise UserError(
            f"{folder.name} holds no pictures that can be read; choose a folder of PNG, JPEG, "
            "TIFF, BMP, GIF or WebP files, or of CSV or WAV recordings."
        )
    height, width = (
        size or Counter(image.grey.shape for image in images.values()).most_common(1)[0][0]
    )
    stack = np.empty((len(images), height, width), order="F")
    for index, image in enumerate(images.values()):
        progress(0.9 + 0.1 * index / len(images))
        stack[index] = resized(image.grey, (height, width))
    has_colour = any(
        image.tints is not None and abs(image.tints).max() > _FAINTEST_TINT
        for image in images.values()
    )
    tints = (
        _tint_columns(list(images.values()), tint_shape(height, width))
        if has_colour or size
        else []
    )
    how = "colour" if has_colour else "shades of grey"
    remarks = [f"Each picture is held in {how} at {width} × {height} pixels."]
    if paged := [name for name, image in images.items() if image.has_more_pages]:
        remarks.append(
            f"Only the first page or frame is read of {count(len(paged), 'file')} with several, "
            f"such as {paged[0]}; to map the others, save each as a file."
        )
    if skipped:
        remarks.append(
            f"{count(len(skipped), 'file')} could not be read, such as {skipped[0].where}."
        )
    columns = [Column.of_texts(NAME, images)]
    # The folder that a picture lies in, so that train/cat and test/cat are one class.
    if any(labels := [Path(name).parent.name for name in images]):
        columns.append(Column.of_texts(LABEL, labels))
    return Table(
        folder.name,
        (*columns, *pixel_columns(stack), *tints),
        np.arange(1, len(images) + 1),
        skipped=tuple(skipped),
        remarks=tuple(Notice("pictures", remark) for remark in remarks),
    )
