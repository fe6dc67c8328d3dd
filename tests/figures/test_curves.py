from sllc_core.figures.curves import GREEN, curve


def test_a_curve_of_one_point_is_visible():
    assert "markers" in curve("bound", [4], [75.0], GREEN)["mode"]
    assert curve("bound", [4, 8], [75.0, 50.0], GREEN)["mode"] == "lines"
