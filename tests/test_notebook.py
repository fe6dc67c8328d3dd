from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).resolve().parents[1]


def test_the_example_notebook_has_no_outputs_and_runs(tmp_path, monkeypatch):
    notebook = nbformat.read(ROOT / "docs/example.ipynb", as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)

    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # not the developer's own start-up files and kernels
        monkeypatch.setenv(name, str(tmp_path / name))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [output for cell in code for output in cell.outputs]
    assert not [output.text for output in outputs if output.output_type == "stream"]  # such as a warning
    assert sum("sllc-stage-parts" in output.data.get("text/html", "") for output in outputs) == 2
    assert outputs[-1].data["text/plain"].startswith("Model(classes=('benign', 'malignant')")
    assert (tmp_path / "stage.html").exists()
