import numpy as np
import pytest
from PIL import Image

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.data.map_guess import guess_choices
from nbfreq_desktop.tables import Table
from nbfreq_desktop.tables.formats import labelled_blocks, picture_folders
from nbfreq_desktop.topics.map.vectors.items import items_of

BLOCKS = "up\n1.5 2\n3 4\n\ndown\n5 6\n7 8\n9 10\n\nup\n0 1\n2 3\n\ndown\n4 5\n6 7\n"


def signals_in(table):
    return [array.tolist() for array in items_of(table, guess_choices(table)).content.arrays]


@pytest.mark.parametrize(
    "content",
    [
        BLOCKS.encode(),
        BLOCKS.replace("\n", "\r\n").replace(" ", "\t").encode("utf-16"),
        BLOCKS.replace(" ", ",")
        .replace("p\n", "p,\n")
        .replace("\n\n", "\n,\n")
        .encode("utf-8-sig"),
        BLOCKS.replace(" ", ";").replace(".", ",").replace("\n\n", "\n").encode(),
    ],
)
def test_blocks_as_people_save_them(tmp_path, content):
    (path := tmp_path / "blocks.txt").write_bytes(content)
    assert labelled_blocks.holds_blocks(path, eager=False)
    table = labelled_blocks.read_blocks(path)
    assert table.column("Label").texts().tolist() == ["up", "down", "up", "down"]
    assert signals_in(table)[:2] == [[[1.5, 3], [2, 4]], [[5, 7, 9], [6, 8, 10]]]


def test_an_uneven_block_is_named(tmp_path):
    (path := tmp_path / "blocks.txt").write_text(BLOCKS.replace("7 8", "7"))
    with pytest.raises(UserError, match="“down” at line 5"):
        labelled_blocks.read_blocks(path)


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n1,2\n3,4\n" * 4,
        "a,b\n1,2\n3,4\n5,lost\n6,7\n8,9\n" * 5,
        "lead\n" + "1\n2\nND\n" * 5 + "3\n4\n",
        "lost\n1\n2\nND\n3\n4\n" * 5,
    ],
)
def test_repeated_headers_and_stray_words_are_no_labels(tmp_path, text):
    (path := tmp_path / "table.csv").write_text(text)
    assert not labelled_blocks.holds_blocks(path, eager=False)


def test_pictures_of_every_sort_give_the_same_pixels(tmp_path):
    pixels = np.array([[0, 255, 255], [51, 102, 255]], np.uint8)
    for name in ("cats", "dogs", ".cache"):
        (tmp_path / name).mkdir()
    picture, turned = Image.fromarray(pixels), Image.Exif()
    turned[0x0112] = 6
    picture.save(tmp_path / "cats/grey.png")
    picture.save(tmp_path / ".cache/hidden.png")
    picture.convert("RGB").save(tmp_path / "cats/colour.BMP")
    picture.rotate(90, expand=True).save(tmp_path / "cats/turned.png", exif=turned)
    Image.fromarray(pixels.astype(np.uint16) * 257).save(tmp_path / "dogs/deep.tif")
    ink = np.dstack([np.zeros((2, 3, 3), np.uint8), 255 - pixels])
    Image.fromarray(ink).save(tmp_path / "dogs/transparent.png")
    (tmp_path / "dogs/broken.png").write_text("not a picture")
    table = picture_folders.read_folder(tmp_path)
    np.testing.assert_allclose(signals_in(table), [pixels] * 5, atol=0.01)
    assert table.column("Folder").texts().tolist() == ["cats"] * 3 + ["dogs"] * 2
    assert [each.where for each in table.skipped] == ["dogs/broken.png"]


def test_pictures_are_shrunk_to_their_commonest_size(tmp_path):
    for index, size in enumerate([(200, 100), (400, 200), (30, 70)]):
        Image.new("L", size, 40).save(tmp_path / f"{index}.png")
    np.testing.assert_allclose(
        signals_in(picture_folders.read_folder(tmp_path)), np.full((3, 24, 48), 40)
    )


def test_folders_with_no_pictures_or_too_many_are_refused(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="no pictures"):
        picture_folders.read_folder(tmp_path)
    monkeypatch.setattr(picture_folders, "MOST_IMAGES", 1)
    for name in "ab":
        (tmp_path / f"{name}.png").touch()
    with pytest.raises(UserError, match="more than the 1 pictures"):
        picture_folders.read_folder(tmp_path)


def test_the_guess_leaves_out_what_only_numbers_the_rows():
    columns = {"ID": range(20), "Name": [f"n{k}" for k in range(20)], "Size": [3, 1, 4, 1] * 5}
    choices = guess_choices(Table.from_arrays("t", {**columns, "Species": list("ab" * 10)}))
    assert (choices.kind, choices.columns, choices.label) == (
        "table",
        ("Size", "Species"),
        "Species",
    )


@pytest.mark.parametrize(("stem", "kind"), [("t", "series"), ("Q", "table")])
def test_numbered_steps_are_a_series_and_numbered_questions_are_not(stem, kind):
    answers = np.random.default_rng(0).integers(1, 6, (16, 30))
    table = Table.from_arrays("t", {f"{stem}{k + 1}": cells for k, cells in enumerate(answers)})
    assert guess_choices(table).kind == kind
