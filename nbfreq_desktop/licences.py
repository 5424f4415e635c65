"""The third-party packages that the app uses, and their licences."""

from importlib import metadata

from packaging.requirements import Requirement

from nbfreq_desktop.assets import RESOURCES

#: Written when a bundle is built.
BUNDLED = RESOURCES / "THIRD-PARTY-LICENCES.txt"
GPL_NOTICE = (
    "NBFreq Desktop uses igraph, which is under the GNU General Public License (GPL), version 2 or "
    "later. A bundle that holds igraph may be passed on only under the GPL, with its source code."
)
_LONGEST_NAME = 80


def licence_texts() -> str:
    """The bundle's licence file or, when run from source, a list of the installed dependencies."""
    if BUNDLED.is_file():
        return BUNDLED.read_text(encoding="utf-8")
    return "\n".join([GPL_NOTICE, "", *map(headline, dependencies())])


def dependencies() -> list[metadata.Distribution]:
    """Every installed distribution that the product needs, directly or not, by name."""
    found: dict[str, metadata.Distribution] = {}
    wanted = list(metadata.requires("nbfreq-desktop") or ())
    while wanted:
        requirement = Requirement(wanted.pop())
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            each = metadata.distribution(requirement.name)
            if (name := each.name.lower()) not in found:
                found[name] = each
                wanted += each.requires or ()
    return [found[name] for name in sorted(found)]


def headline(distribution: metadata.Distribution) -> str:
    """One line with a package's name, version and licence, from whichever field states it."""
    fields = distribution.metadata
    classified = [
        line.rpartition(" :: ")[2]
        for line in fields.get_all("Classifier", [])
        if line.startswith("License ::")
    ]
    # Some put the licence's whole text where its name belongs.
    named = [text for text in fields.get_all("License", []) if len(text) <= _LONGEST_NAME]
    licences = fields.get_all("License-Expression") or named or classified or ["see its own files"]
    return f"{distribution.name} {distribution.version}: {', '.join(licences)}"
