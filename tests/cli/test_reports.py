import docx

from nbfreq_desktop.cli.main import main
from tests.helpers import trees_csv


def test_report_chooses_the_formats(tmp_path, capsys):
    words = ["analyze", str(trees_csv(tmp_path)), "--report", "pdf,docx"]
    assert main(words) == 1
    assert "--out" in capsys.readouterr().err
    out = tmp_path / "out"
    assert main([*words, "--out", str(out)]) == 0
    assert sorted(path.name for path in out.glob("report.*")) == ["report.docx", "report.pdf"]
    assert docx.Document(out / "report.docx").paragraphs[0].text == "Height in trees.csv"
    drawn, numbered = ({p.stem for p in (out / f).iterdir()} for f in ("figures", "figure-numbers"))
    assert drawn == numbered
