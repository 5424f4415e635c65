import re
from pathlib import Path

from nbfreq_desktop import licences


def test_from_source_it_lists_what_the_product_needs_and_no_test_tool():
    import igraph

    text = licences.licence_texts()
    assert re.search(rf"(?m)^igraph {igraph.__version__}: .*GPL", text)
    # Needed only through Jinja2.
    assert re.search(r"(?m)^MarkupSafe \S+: BSD", text)
    assert "pytest" not in text
    assert max(map(len, text.splitlines()[1:])) < 200


def test_a_bundle_shows_its_own_file(tmp_path, monkeypatch):
    monkeypatch.setattr(licences, "BUNDLED", tmp_path / "licences.txt")
    licences.BUNDLED.write_text("© somebody", encoding="utf-8")
    assert licences.licence_texts() == "© somebody"


def test_a_bundle_gets_the_full_text_of_each_licence(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).resolve().parents[2] / "packaging")
    import notices

    text = notices.write(tmp_path / "all.txt", [], tools=[]).read_text(encoding="utf-8")
    for wanted in (
        "PYTHON SOFTWARE FOUNDATION LICENSE",
        "GNU LESSER GENERAL PUBLIC LICENSE",
        "Version 2, June 1991",
        "NumPy Developers",
        "Bitstream",
        "Arthit Suriyawongkul",
        "src/3rdparty/harfbuzz-ng",
    ):
        assert wanted in text
