"""The examples on offer, and where each opens. Their data load only when one is chosen."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbfreq_desktop.study.model import Study


@dataclass(frozen=True)
class Example:
    #: Also the name of the function that makes it.
    id: str
    #: What it demonstrates.
    title: str
    #: A short name for its data.
    data: str
    #: The place and view at which it opens.
    place: str
    view: str | None = None
    #: The authors of the data; None for simulated data.
    credit: str | None = None
    #: Whether the start screen has a picture of it.
    pictured: bool = True

    @property
    def source(self) -> str:
        return f"Data: {self.credit}" if self.credit else "Simulated data"

    @property
    def origin(self) -> str:
        return "real" if self.credit else "simulated"

    def make(self) -> "Study":
        from nbfreq_desktop.topics.examples import real, simulated, simulated_maps

        generated = simulated_maps if self.place == "map" else simulated
        return getattr(real if self.credit else generated, self.id)()


_PALMER = "Gorman et al."
EXAMPLES = {
    example.id: example
    for example in (
        Example("penguins", "Find the peaks", "Penguin flippers", "shape", credit=_PALMER),
        Example("biopsies", "Read a long tail", "Cell nuclei", "shape", credit="Wolberg et al."),
        Example("species", "Compare groups", "Penguin weights", "compare", credit=_PALMER),
        Example("logger", "Find when it changed", "Cold room logger", "time"),
        Example("wines", "Discover groups", "Wine chemistry", "map", credit="Forina et al."),
        Example("digits", "Map pictures", "Handwritten digits", "map", credit="Alpaydin, Kaynak"),
        Example("messages", "Sort texts", "Help desk mail", "map"),
        Example("traces", "Tell signals apart", "Pump vibrations", "map"),
        Example("panel", "Follow peaks", "Farm yields by year", "time", "trends", pictured=False),
        Example("two_peaks", "Spot errors", "Fish lengths", "shape", pictured=False),
        Example("skewed", "Use the ratio scale", "Incomes", "shape", pictured=False),
        Example("gallery", "Test the method", "Classic shapes", "shape", "gallery", pictured=False),
        Example("survey", "Mix numbers and categories", "Travel survey", "map", pictured=False),
        Example("pictures", "Classify pictures", "Rings and crosses", "map", pictured=False),
    )
}
