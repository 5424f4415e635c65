"""Counts and lists in a sentence."""

import pytest

from nbfreq_desktop.wording import count, count_in_words, joined_phrases, listing


@pytest.mark.parametrize(
    ("how_many", "noun", "text"),
    [
        (1, "mouse", "1 mouse"),
        (12, "mouse", "12 mice"),
        (1200, "day", "1,200 days"),
        (2, "century", "2 centuries"),
        (0, "class", "0 classes"),
        (3, "series", "3 series"),
    ],
)
def test_a_count_takes_the_nouns_plural(how_many, noun, text):
    assert count(how_many, noun) == text


def test_numbers_under_ten_are_spelled_out():
    texts = [count_in_words(how_many, "peak") for how_many in (0, 1, 9, 10)]
    assert texts == ["no peaks", "one peak", "nine peaks", "10 peaks"]


def test_only_a_listing_turns_to_semicolons():
    names = ["1,200", "b", "c"]
    assert (listing(names), joined_phrases(names)) == ("1,200; b and c", "1,200, b and c")
