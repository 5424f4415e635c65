"""`nbfreq features`: the Map from the command line."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from nbfreq_desktop.charts.wording import percent
from nbfreq_desktop.cli import common, writing
from nbfreq_desktop.cli.inputs import add_row_options, event_of, with_row_options
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.export import outputs
from nbfreq_desktop.export.vectors import vector_files
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data.map_guess import guess_choices, guess_choices_with_label
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.map_choices import Kind, MapChoices, Model, StopWords, Weighting
from nbfreq_desktop.study.storage.file import is_study
from nbfreq_desktop.tables import Table, read_table
from nbfreq_desktop.tables.formats.signal_tables import read_signals
from nbfreq_desktop.topics.map import opening
from nbfreq_desktop.topics.map.record import PREDICTION_KEYS, record_and_notes, table_as_dicts
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.sections import prediction
from nbfreq_desktop.topics.map.vectors.items import NO_LABEL
from nbfreq_desktop.topics.map.vectors.labels import classes_of, is_cut_label
from nbfreq_desktop.wording import quoted_names

# Each of these options sets the field of `MapChoices` with the same name.
_OPTIONS_NAMED_AS_CHOICES = (
    "channels series_by width weighting more_than stop_words language phrases token_size "
    "summarised remove_level standardise ratios categories groups model balanced seed label_parts"
)


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "features", help="map rows, texts, series or images, and find their groups"
    )
    parser.set_defaults(run=run)
    parser.epilog = (
        "FILE may also be a file of labelled blocks, or a folder of pictures or recordings."
    )
    common.add_input_options(parser)
    group = parser.add_argument_group("what a row is (guessed unless given)")
    add = group.add_argument
    add("--kind", choices=get_args(Kind), help="series has one in each row; long, a time step")
    add("--text", metavar="COLUMN", help="the column of text")
    add("--column", action="append", metavar="NAME", help="repeatable; default: all but the label")
    label_options = group.add_mutually_exclusive_group()
    label_options.add_argument("--label", metavar="COLUMN", help="the classes to tell apart")
    label_options.add_argument("--no-label", action="store_true", help="do not classify")
    add(
        "--cut",
        dest="label_parts",
        type=int,
        metavar="N",
        help="cut a measured label into N classes",
    )
    add("--hide", action="append", metavar="CLASS", help="leave this class out; repeatable")
    add("--channels", type=int, metavar="N", help="of a series in a row, laid end to end")
    add("--series-by", metavar="COLUMN", help="tells the series of a long table apart")
    add("--width", type=int, metavar="PIXELS", help="of an image in a row")
    add("--event", metavar="COLUMN", help="says which times ended in the event; not a feature")
    add_row_options(parser)
    add = parser.add_argument_group("how it becomes a vector").add_argument
    add("--weighting", choices=get_args(Weighting), help="of words; default: presence")
    add("--more-than", type=int, metavar="N", help="keep words that occur more often; default: 5")
    switch = argparse.BooleanOptionalAction
    add("--stop-words", choices=get_args(StopWords), help="default: map, off the map only")
    add("--language", metavar="CODE", help="of the stop words, such as en or de; default: found")
    add("--phrases", action=switch, help="count two-word phrases too")
    add(
        "--summarise",
        dest="summarised",
        action=switch,
        help="series by their spectrum, pictures by their colours",
    )
    add("--tokens", type=int, metavar="N", help="learn N tokens from the series or images")
    add("--token-size", type=int, metavar="N", help="steps in a token, or the side of a patch")
    add("--remove-level", action=switch, help="from windows and tokens; default: where it is high")
    add("--standardise", action=switch, help="default: all but words and pixels")
    add("--ratios", action=switch, help="map columns that span powers of ten by their logarithm")
    add("--categories", action=switch, help="let them place rows; default: where they are most")
    add = parser.add_argument_group("groups and prediction").add_argument
    add("--groups", type=int, metavar="N", help="default: as many as best sum the rows up")
    add("--model", choices=get_args(Model), help="default: logistic")
    add("--balanced", action=switch, help="give each class the same weight in training")
    add("--predict", type=Path, metavar="FILE", help="give the class of each row of this file")
    add("--seed", type=int, metavar="N", help="of the split, the folds and the learned tokens")
    common.add_output_options(parser)


def _choices(table: Table, saved: MapChoices | None, options: argparse.Namespace) -> MapChoices:
    """The choices of a saved study, or else a guess, changed by the options that were given."""
    times, subjects = (
        [n for n in names or () if n != "none"] for names in (options.time, options.subject)
    )
    event = options.event and event_of(table, options.event)[0].name
    named_columns = [
        event,
        options.text,
        options.label,
        options.series_by,
        *times,
        *subjects,
        *(options.column or ()),
    ]
    # Looking a column up refuses a name that the table does not have.
    for name in filter(None, named_columns):
        table.column(name)
    if options.text and (options.text == options.label or options.kind not in (None, "text")):
        raise UserError("The column of --text can be neither the label nor of another --kind.")
    kind: Kind | None = options.kind or ("text" if options.text else None)
    if kind is None and (options.series_by or options.width or options.channels):
        kind = "images" if options.width else "series" if options.channels else "long"
    choices = saved or guess_choices(table, kind, rows_only=True)
    label = None if options.no_label else options.label or choices.label
    # A guessed label gives way if the user has named that column for another purpose.
    if options.label is None and label in named_columns:
        label = None
    if saved is None or kind not in (None, saved.kind):
        choices = guess_choices_with_label(table, label, kind, rows_only=True)
    elif label != saved.label:
        choices = replace(choices, hidden=(), label_parts=None)
    choices = replace(choices, columns=tuple(name for name in choices.columns if name != event))
    given = {name: getattr(options, name) for name in _OPTIONS_NAMED_AS_CHOICES.split()}
    given |= {
        "columns": (options.text,) if options.text else options.column and tuple(options.column),
        "hidden": options.hide and tuple(options.hide),
        "learned": options.tokens,
        "tokens": None if options.tokens is None and options.token_size is None else True,
    }
    if options.time and choices.kind == "long":
        choices = replace(choices, time=times[-1] if times else None)
    if options.label:
        choices = replace(choices, look=replace(choices.look, by_groups=False))
    if options.label or options.no_label or choices.kind != "long":
        choices = replace(choices, label=label)
    choices = replace(choices, **{key: value for key, value in given.items() if value is not None})
    if (given["tokens"] or options.summarised) and not choices.has_signals:
        what = "Tokens" if given["tokens"] else "Spectra and colours"
        raise UserError(f"{what} are for series and images; add --kind series, long or images.")
    if options.summarised and not given["tokens"]:
        choices = replace(choices, tokens=False)
    if options.label_parts and not is_cut_label(table, choices):
        raise UserError("Only a label of numbers can be cut; name one with --label.")
    if options.hide:
        classes = classes_of(table, choices, np.arange(table.rows))[1]
        if unknown := [name for name in options.hide if name not in (*classes, NO_LABEL)]:
            raise UserError(f"There is no class {quoted_names(unknown)} to hide; check --label.")
    return replace(choices, classify=choices.label is not None)


def _study(options: argparse.Namespace, cache: Cache) -> Study:
    import_options, path = common.import_options(options), options.file
    if is_study(path):
        study = common.saved_study(path, cache)
        study = study.changed(features=_choices(study.table, study.setup.features, options))
    else:
        table = read_signals(path, import_options, True) or read_table(path, import_options)
        choices = _choices(table, None, options)
        common.stop_if_ambiguous(table, (*choices.columns, *choices.roles))
        study = opening.begin(table, path.absolute(), choices)
    return common.with_output_options(with_row_options(study, options), options)


def run(options: argparse.Namespace) -> None:
    cache = Cache()
    session = Session(_study(options, cache), cache)
    record, notes = record_and_notes(session, must_classify=options.label is not None)
    plan, predicted = {}, None
    if options.predict:
        used = inputs.choices(session).columns
        other, predicted = prediction.predicted_file(session, options.predict, silent)
        common.stop_if_ambiguous(other, [c.name for c in other.columns if c.name in used])
        record["file_predictions"] = table_as_dicts(predicted, "line", *PREDICTION_KEYS)
        lines = (
            f"{entry['row']}: {entry['class']} ({percent(entry['probability'])})"
            + (", but unlike the training data" if entry["unlike_training"] else "")
            for entry in record["file_predictions"]
        )
        notes = [*notes, f"{predicted.title}:", *lines]
    if options.out:
        # Without a value column, the report holds the Map alone.
        map_only = session.on(session.study.changed(column=None, gallery=None))
        plan = writing.everything(map_only, options, "map")
        plan |= vector_files(session)
        if predicted is not None:
            plan[f"tables/{predicted.key}.csv"] = outputs.csv_writer(session, predicted)
    writing.write_outputs(session, plan, options)
    common.tell_of_guesses(session.study.table)
    if options.json:
        common.print_json(record)
    else:
        print("\n".join(notes))
