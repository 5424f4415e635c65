"""A simulated example of each kind of data that the Map takes, from fixed seeds."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.study.data.map_guess import guess_choices_with_label
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.tables import Table
from nbfreq_desktop.tables.formats.picture_folders import pixel_columns
from nbfreq_desktop.topics.map.opening import begin

#: For each topic, ways to state the trouble and ways to ask for help. `a|b` is either word.
_TOPICS = {
    "delivery": (
        (
            "My parcel is {days} days late and the tracking|courier page shows no delivery date.",
            "The courier left my parcel at the wrong address|door|depot.",
            "Tracking says that my parcel was delivered, but no courier came.",
            "I waited in all {day} for the delivery, and the courier never brought the parcel.",
            "The parcel with my {thing} has sat at the courier's depot since {day}.",
            "Your driver|courier missed the delivery again, so the parcel went back to the depot.",
        ),
        (
            "When will the parcel arrive?",
            "Can you book a new delivery for {day}?",
            "Please chase the courier and send me a tracking number.",
            "Please check the delivery address.",
        ),
    ),
    "billing": (
        (
            "My card was charged twice for one invoice|payment.",
            "The invoice for my {thing} shows a higher price than the payment I agreed to.",
            "I cancelled on {day}, but the payment was still charged to my card|account.",
            "The discount is missing from my invoice, so I was charged the full price.",
            "I was promised a refund {days} days ago and no payment has reached my card|account.",
            "There is a fee on my invoice that should never have been charged.",
        ),
        (
            "Please refund the payment to my card.",
            "Could you send a corrected invoice?",
            "When will I get my refund?",
            "Please explain the invoice and refund the difference.",
        ),
    ),
    "product": (
        (
            "The screen|battery of my {thing} is faulty and stopped working after {days} days.",
            "My {thing} is not working: the battery is faulty and the screen stays black.",
            "Since the update on {day}, the screen freezes and the battery gets hot.",
            "The power|volume button is faulty, and a reset did not get it working.",
            "The battery drains in an hour, even with the screen off.",
            "The screen of the {thing} flickers, and the buttons have stopped working.",
        ),
        (
            "Is a repair covered by the warranty?",
            "Can you repair or replace the faulty {thing}?",
            "How do I get it working again?",
            "I would like a replacement under the warranty.",
        ),
    ),
}
_GREETINGS = ("", "", "", "Hello.", "Hi!", "Good morning.")
_ENDINGS = ("", "", "", "Thanks.", "Thank you!", "This is urgent.")
_LINKS = ("Also,", "Last time,", "On my other order,", "What is more,")
_THINGS = ("phone", "tablet", "camera", "laptop", "watch")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


def survey() -> Study:
    """A table of numbers and categories: how people travel to work."""
    random = np.random.default_rng(3)
    transport = random.choice(3, 450, p=(0.45, 0.33, 0.22))

    def answers(names: tuple[str, ...], *chances: tuple[float, ...]) -> list[str]:
        return [names[random.choice(len(names), p=chances[each])] for each in transport]

    columns: dict[str, ArrayLike] = {
        "Person": [f"Person {index + 1:03}" for index in range(len(transport))],
        "Distance (km)": random.lognormal(np.array([2.7, 2.2, 1.1])[transport], 0.45).round(1),
        "Age": random.normal(np.array([47, 36, 33])[transport], 9).clip(18, 75).round(),
        "Home": answers(
            ("city", "suburb", "village"), (0.1, 0.45, 0.45), (0.5, 0.45, 0.05), (0.8, 0.15, 0.05)
        ),
        "Owns a car": answers(("yes", "no"), (0.97, 0.03), (0.35, 0.65), (0.4, 0.6)),
        "Season ticket": answers(("yes", "no"), (0.06, 0.94), (0.85, 0.15), (0.15, 0.85)),
        "Travels by": np.array(["car", "train", "bicycle"])[transport],
    }
    table = Table.from_arrays("Simulated travel survey", columns)
    return begin(table, choices=guess_choices_with_label(table, "Travels by"))


def messages() -> Study:
    """Texts: messages to a shop. Some stray into a second topic, and the last few have no label."""
    random = np.random.default_rng(5)
    topics = random.choice(list(_TOPICS), 600, p=(0.45, 0.3, 0.25))
    texts = []
    for topic in topics:
        troubles, requests = (random.choice(each, 2, replace=False) for each in _TOPICS[topic])
        trouble = f"{troubles[0]} {random.choice(_LINKS)} {troubles[1][0].lower()}{troubles[1][1:]}"
        trouble, request = trouble.replace(" i ", " I "), " ".join(requests)
        if random.random() < 0.03:
            request = random.choice(_TOPICS[random.choice(list(_TOPICS))][random.integers(2)])
        text = " ".join([random.choice(_GREETINGS), trouble, request, random.choice(_ENDINGS)])
        text = re.sub(r"\w+(\|\w+)+", lambda words: random.choice(words[0].split("|")), text)
        thing, day = random.choice(_THINGS), random.choice(_DAYS)
        texts.append(text.format(thing=thing, day=day, days=random.integers(2, 15)).strip())
    # One odd text, for the Odd rows view to find.
    texts[123] = (
        "Congratulations, lucky winner! Claim your exclusive holiday prize before midnight."
    )
    topics[-12:] = topics[123] = ""
    return begin(Table.from_arrays("Simulated messages", {"Message": texts, "Topic": topics}))


def traces() -> Study:
    """A long table of recordings that differ in length, of pumps in four states."""
    random = np.random.default_rng(6)
    states = np.resize(["healthy", "unbalanced", "worn bearing", "misaligned"], 120)
    lengths, readings = random.integers(120, 180, len(states)), []
    for length, state in zip(lengths, states, strict=True):
        steps = np.arange(length) + random.uniform(0, 100)
        rotation_angle = 2 * np.pi * steps / random.normal(25, 0.4)
        since_impact = steps % random.normal(37, 1)
        fault = {
            "healthy": np.zeros(length),
            "unbalanced": 0.9 * np.sin(rotation_angle),
            "worn bearing": 2.2 * np.sin(1.9 * since_impact) * np.exp(-since_impact / 6),
            "misaligned": 0.9 * np.sin(2 * rotation_angle + 1),
        }[state]
        hum = 0.2 * np.sin(rotation_angle) + random.normal(0, 0.2, length)
        readings.append((hum + fault * random.uniform(0.7, 1.2)).round(3))
    columns: dict[str, ArrayLike] = {
        "Recording": np.repeat([f"Pump {index + 1:03}" for index in range(120)], lengths),
        "Time (ms)": np.concatenate([np.arange(length) for length in lengths]),
        "Vibration": np.concatenate(readings),
        "Condition": np.repeat(states, lengths),
    }
    return begin(Table.from_arrays("Simulated pump vibrations", columns))


def pictures() -> Study:
    """Small noisy images of three shapes."""
    random = np.random.default_rng(7)
    shapes = np.resize(["ring", "cross", "square"], 300)
    images = []
    for shape in shapes:
        y, x = abs(np.indices((16, 16)) - random.normal(7.5, 0.4, (2, 1, 1)))
        size = random.uniform(4.4, 5.2)
        distance_to_shape = {
            "ring": abs(np.hypot(x, y) - size),
            "cross": np.maximum(np.minimum(x, y), np.maximum(x, y) - size),
            "square": abs(np.maximum(x, y) - size),
        }[shape]
        images.append(
            (230 * np.exp(-(distance_to_shape**2)) + random.normal(12, 10, x.shape)).clip(0, 255)
        )
    names = [f"Picture {index + 1:03}" for index in range(len(shapes))]
    table = Table.from_arrays("Simulated shapes", {"Picture": names, "Shape": shapes})
    return begin(replace(table, columns=(*table.columns, *pixel_columns(np.round(images)))))
