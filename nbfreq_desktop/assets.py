"""Where the icons, templates and help pages are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel or bundle holds them inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _ROOT / "resources"
DOCS = _ROOT / "docs"
ICON = RESOURCES / "icons" / "nbfreq.svg"

APP_NAME = "NBFreq Desktop"
CITATION = (
    "Derrible S, Ahmad N (2015) Network-Based and Binless Frequency Analyses. "
    "PLoS ONE 10(11): e0142108. doi:10.1371/journal.pone.0142108"
)
