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
from nbfreq_desktop.wording import count

MOST_IMAGES, MOST_SIDE, MOST_IMAGE_PIXELS = 20_000, 48, 80_000_000
#: The names of the columns for each picture's file and subfolder.
NAME, LABEL = "File", "Folder"
#: Matches the names that `pixel_columns` gives, and captures the pixel's column number.
PIXEL = re.compile(r"Pixel \d+,(\d+)")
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


def _read_grey(path: Path) -> np.ndarray:
    """A picture as grey levels from 0 to 255, at most `MOST_SIDE` pixels on each side.

    It is turned upright by its EXIF orientation, and transparent parts become white.
    """
    from PIL import Image, ImageOps

    with Image.open(path, formats=_FORMATS) as opened:
        if opened.width * opened.height > MOST_IMAGE_PIXELS:
            raise Image.DecompressionBombError
        opened.draft("L", (2 * MOST_SIDE, 2 * MOST_SIDE))
        image = ImageOps.exif_transpose(opened)
    # 16-bit grey runs to 65,535, which is 257 times 255.
    scale = 257 if image.mode.startswith("I;16") else 1
    if image.has_transparency_data and scale == 1:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("F")
    image.thumbnail((MOST_SIDE, MOST_SIDE), Image.Resampling.BOX, reducing_gap=None)
    return np.asarray(image) / scale


def read_folder(
    folder: Path, progress: Progress = silent, size: tuple[int, int] | None = None
) -> Table:
    """Read a folder of pictures, or else of recordings, as a table.

    Pictures are resized to `size`, a height and a width. None uses their commonest size.
    """
    from PIL import Image

    files, pictures = _files_to_read(folder, progress)
    if not pictures:
        return recordings.read_recordings(folder, files, progress)
    images, skipped = {}, []
    for name, _ in stages(list(files), part(progress, 0, 0.9)):
        try:
            images[name] = _read_grey(files[name])
        except Image.DecompressionBombError:
            skipped.append(Skipped(name, "", f"more than {MOST_IMAGE_PIXELS:,} pixels"))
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
        resized = Image.fromarray(image).resize((width, height), Image.Resampling.BILINEAR)
        stack[index] = np.asarray(resized)
    remarks = [f"Each picture is held in shades of grey at {width} × {height} pixels."]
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
        (*columns, *pixel_columns(stack)),
        np.arange(1, len(images) + 1),
        skipped=tuple(skipped),
        remarks=tuple(Notice("pictures", remark) for remark in remarks),
    )
