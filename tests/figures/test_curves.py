from sllc_core.figures.curves import GREEN, curve, log_axis


def test_a_curve_of_one_point_is_visible():
    assert "markers" in curve("bound", [4], [75.0], GREEN)["mode"]
    assert curve("bound", [4, 8], [75.0, 50.0], GREEN)["mode"] == "lines"


def test_a_log_axis_lists_its_ticks_only_if_it_holds_two_of_them():
    for low, high in [(2110, 4200), (1.1, 4.9), (1.01, 5.2), (3, 300)]:
        ticks = log_axis("cost", [low, high]).get("tickvals")
        assert (ticks is None) == (high / low < 5)
        assert ticks is None or sum(low <= tick <= high for tick in ticks) >= 2
