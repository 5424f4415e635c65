"""The place and views at which each recent study was left.

They are kept in QSettings, so that merely looking around does not modify a study file.
"""

from contextlib import suppress

import msgspec
from PySide6.QtCore import QSettings

from nbfreq_desktop.study.storage.encoding import to_json
from nbfreq_desktop.study.storage.file import Viewpoint

_KEY, _MAX_STUDIES = "viewpoints", 30


def _remembered() -> dict[str, Viewpoint]:
    with suppress(msgspec.MsgspecError):
        return msgspec.json.decode(str(QSettings().value(_KEY, "{}")), type=dict[str, Viewpoint])
    return {}


def last_viewpoint(fingerprint: str) -> Viewpoint | None:
    return _remembered().get(fingerprint)


def remember_viewpoint(fingerprint: str, viewpoint: Viewpoint) -> None:
    others = [each for each in _remembered().items() if each[0] != fingerprint]
    QSettings().setValue(
        _KEY, to_json(dict([(fingerprint, viewpoint), *others][:_MAX_STUDIES])).decode()
    )
