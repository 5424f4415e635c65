import pytest

from nbfreq_desktop.topics.report.sentences import said_once, with_citation


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("It rose. It fell.", "It rose (Figure 1; Tables 2 and 3). It fell."),
        ("E. coli grew (p = 0.01).", "E. coli grew (p = 0.01; Figure 1; Tables 2 and 3)."),
        ("So (F(2, 9) = 3).", "So (F(2, 9) = 3; Figure 1; Tables 2 and 3)."),
        ("It has area (m2).", "It has area (m2) (Figure 1; Tables 2 and 3)."),
    ],
)
def test_the_first_sentence_cites_its_figures_and_tables(text, cited):
    assert with_citation(text, [1], [2, 3]) == cited


def test_methods_say_each_thing_once_and_for_which_analyses():
    usual, logs = "Curves were drawn (Lee et al. 2018).", "Logarithms were taken."
    given = [("a", f"{usual} {logs}"), ("b", f"{usual} For b, ζ = 2."), ("c", f"{logs} {usual}")]
    assert said_once(given) == [usual, f"a and c: {logs}", "For b, ζ = 2."]
