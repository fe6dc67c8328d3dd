import io

import pytest

from sllc_ui.cli import main


def printed(monkeypatch, encoding, *arguments):
    streams = [io.TextIOWrapper(io.BytesIO(), encoding, write_through=True) for _ in range(2)]
    monkeypatch.setattr("sys.stdout", streams[0])
    monkeypatch.setattr("sys.stderr", streams[1])
    with pytest.raises(SystemExit) as stopped:
        main([str(each) for each in arguments])
    return stopped.value.code, *(stream.buffer.getvalue().decode(encoding) for stream in streams)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_narrow_encoding_gets_codes(monkeypatch, tmp_path, encoding):
    table = tmp_path / "t.csv"
    table.write_text("x,γ\n" + "".join(f"{at * at},{'绿b'[at > 9]}\n" for at in range(20)), encoding="utf-8")
    code, out, _ = printed(monkeypatch, encoding, "fit", table)
    assert code == 0
    assert "\\u03b3" in out
    assert "\\u7eff (10)" in out


def test_a_refusal_survives_a_narrow_encoding(monkeypatch):
    assert "\\u201cnone.sllc\\u201d" in printed(monkeypatch, "ascii", "predict", "none.sllc", "none.csv")[2]


def test_predict_scores_a_lone_row_of_a_class_that_looks_missing(monkeypatch, tmp_path):
    table, model, new = (tmp_path / name for name in ("t.csv", "t.sllc", "new.csv"))
    table.write_text("x,region\n" + "".join(f"{at * at},{'NA' if at > 9 else 'EU'}\n" for at in range(20)))
    new.write_text("x,region\n300,NA\n")
    printed(monkeypatch, "utf-8", "fit", table, "--save", model)
    assert "\n1,NA,NA," in printed(monkeypatch, "utf-8", "predict", model, new)[1]
