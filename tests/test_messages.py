import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sllc_core.figures.scores import score_chart
from sllc_core.messages import named, quoted, shortened

WARDS = [f"Patients treated at the northern regional hospital, {ward} ward" for ward in ("east", "west")]


def test_a_name_loses_its_end_unless_another_starts_alike():
    assert shortened(["versicolor", "virginica", "oak"], 6) == ["versi…", "virgi…", "oak"]
    assert shortened([*WARDS, WARDS[0]], 16) == ["Patien…east ward", "Patien…west ward", "Patien…east ward"]


@given(st.sets(st.text("ab _", max_size=14), max_size=9), st.integers(2, 12))
def test_different_names_stay_different_and_fit(names, longest):
    cuts = shortened(names, longest)
    assert len(set(cuts)) == len(names)
    assert all(len(cut) <= longest for cut in cuts)


def test_sentences_and_charts_tell_such_names_apart():
    assert quoted(WARDS[1], 16, among=WARDS) == "“Patient…west ward”"
    assert "east ward” and “" in named(WARDS)
    ticks = score_chart(np.array([1.0, 2.0]), 1, WARDS).layout["yaxis"]["ticktext"]
    assert ticks == ["Patien…west ward", "Patien…east ward"]
