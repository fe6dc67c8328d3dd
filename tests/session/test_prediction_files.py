import pytest

from sllc_core import Settings, fit_run, load_builtin
from sllc_core.errors import SLLCError
from sllc_core.model.model import as_model
from sllc_core.reading.source import Source
from sllc_ui.session.own_data.prediction_files import RowsFile
from sllc_ui.session.own_data.upload import File, Upload


def test_rows_are_read_again_only_when_the_columns_or_the_overrides_change():
    run = fit_run(load_builtin("moons", n_samples=60), Settings())
    file = RowsFile(Upload(File(Source("rows.csv", b"x1,x2\n0.5,0.25\n1.5,-0.75\n"))))
    first = file.predictions(as_model(run))
    assert file.predictions(as_model(run)).features is first.features
    with pytest.raises(SLLCError, match="missing 4 columns"):
        file.predictions(as_model(fit_run(load_builtin("iris"), Settings())))
    file.override(skip_rows=2)
    assert file.predictions(as_model(run)).features.to_numpy().tolist() == [[1.5, -0.75]]
