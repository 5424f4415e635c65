"""Writes the self-test's tiny simulated data files, one for each reader. Needs the test extra."""

import gzip
import zipfile
from pathlib import Path

import flowio
import pandas as pd
import pyreadstat
import rdata
import xlwt

FOLDER = Path(__file__).resolve().parents[1] / "resources" / "self_test"
FRAME = pd.DataFrame(
    {"Site": ["Forêt", "Lac", "Pré", "Col", "Île"], "Depth": [1.25, 2.5, 2.5, 3.75, 9.5]}
)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    text = FRAME.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
    (FOLDER / "simulated.csv").write_bytes(text.encode("cp1252"))
    (FOLDER / "simulated.txt").write_bytes(text.replace(";", "\t").encode("utf-16"))
    (FOLDER / "simulated.csv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    for suffix in ("xlsx", "ods"):
        FRAME.to_excel(FOLDER / f"simulated.{suffix}", index=False)
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for row, cells in enumerate([FRAME.columns, *FRAME.to_numpy()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(FOLDER / "simulated.xls")
    pyreadstat.write_sav(FRAME, FOLDER / "simulated.sav")
    pyreadstat.write_sav(FRAME, FOLDER / "simulated.zsav", compress=True)
    pyreadstat.write_dta(FRAME, FOLDER / "simulated.dta")
    rdata.write_rda(FOLDER / "simulated.RData", {"lakes": FRAME}, compression="xz")
    rdata.write_rds(FOLDER / "simulated.rds", FRAME, compression="bzip2")
    (FOLDER / "simulated.html").write_bytes(FRAME.to_html(index=False).encode())
    with zipfile.ZipFile(FOLDER / "simulated.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo("lakes.csv"), text, zipfile.ZIP_DEFLATED)
    sites, depths = ("".join(f"<d>{cell}</d>" for cell in FRAME[name]) for name in FRAME)
    prism = (
        f"<GraphPadPrismFile><Table><RowTitlesColumn><Subcolumn>{sites}</Subcolumn>"
        f"</RowTitlesColumn><YColumn><Title>Depth</Title><Subcolumn>{depths}</Subcolumn>"
        "</YColumn></Table></GraphPadPrismFile>"
    )
    (FOLDER / "simulated.pzfx").write_bytes(prism.encode())
    (FOLDER / "simulated-cyrillic.csv").write_bytes("Глубина озера\n1.25\n2.5\n".encode("cp1251"))
    # These formats have no accents.
    with (FOLDER / "simulated.fcs").open("wb") as events:
        flowio.create_fcs(events, FRAME["Depth"].tolist(), ["FSC-A"])
    pyreadstat.write_por(FRAME[["Depth"]], FOLDER / "simulated.por")
    pyreadstat.write_xport(FRAME[["Depth"]], FOLDER / "simulated.xpt")


if __name__ == "__main__":
    main()
