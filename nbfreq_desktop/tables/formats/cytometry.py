"""Flow cytometry's FCS files: a row for each event, and a column for each channel."""

import warnings
from io import BytesIO

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.formats.source import damaged
from nbfreq_desktop.tables.formats.variables import table_of
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.model.column import Column
from nbfreq_desktop.tables.model.options import ImportOptions, Notice
from nbfreq_desktop.tables.model.table import Table


def read_events(name: str, data: bytes, options: ImportOptions) -> Table:
    """The file's first data set, with its gains and logarithmic amplifiers undone."""
    from flowio import FlowData

    # Many cytometers state the end of their data one byte too far.
    settings = {"nextdata_offset": 0, "ignore_offset_error": True}
    try:
        with warnings.catch_warnings(action="ignore"):
            stated = FlowData(BytesIO(data), only_text=True, **settings)
            limits.check_shape(name, stated.event_count, stated.channel_count)
            events = FlowData(BytesIO(data), **settings).as_array()
    except (UserError, MemoryError):
        raise
    except Exception as error:  # On a damaged file the reader raises errors of every kind.
        raise damaged(name) from error
    channels = zip(stated.pnn_labels, stated.pns_labels, events.T, strict=True)
    columns = (
        Column.of_numbers(channel if stain in ("", channel) else f"{channel} {stain}", values)
        for channel, stain, values in channels
    )
    notices = []
    if stated.text.keys() & {"spill", "spillover"}:
        text = "The events are as recorded: the file's compensation was not applied."
        notices.append(Notice("compensation", text))
    if int(stated.text.get("nextdata", 0)):
        notices.append(Notice("data-sets", "Only the first of the file's data sets was read."))
    return table_of(name, columns, options).noting(*notices)
