import json
import re

import matplotlib as mpl
import nbformat
import numpy as np
import pytest

from catlab.lesson.notebook.assembly import notebook
from catlab.lesson.notebook.tasks import TASKS
from tests import support

mpl.use("agg")


@pytest.fixture(autouse=True)
def _no_windows(monkeypatch):
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    yield
    mpl.pyplot.close("all")


def code_of(file):
    nbformat.validate(whole := json.loads(file))
    cells = [cell for cell in whole["cells"] if cell["cell_type"] == "code"]
    return {cell["metadata"]["name"]: cell["source"] for cell in cells}


def run(cells, names, space=None):
    space = {} if space is None else space
    for name in names:
        exec(cells[name], space)
    return space


@pytest.fixture(scope="module")
def solutions():
    return run(code_of(notebook("en", solved=True)), ["setup", "layers", *TASKS])


def test_the_solved_notebook_runs_and_gives_the_lessons_numbers(tmp_path, capsys):
    out = tmp_path / "solved.ipynb"
    done = support.catlab(tmp_path / "home", "notebook", "--out", out, "--lang", "ru", "--solved")
    assert done.returncode == 0
    assert "already exists" in support.catlab(tmp_path / "home", "notebook", "--out", out).stderr
    cells = code_of(out.read_bytes())
    assert not re.search(r"(import|from) catlab", "".join(cells.values()))
    space = run(cells, cells)
    printed = " ".join(capsys.readouterr().out.split())
    for numbers in ("0.007 0.119 0.5 0.881 0.993", "0.357 1.204", "0.639", "1.21 -0.394 2.018"):
        assert numbers in printed
    assert "1.38 0.3" in printed
    assert "-0.359 0.718" in printed
    assert np.array_equal(space["pictures"].ravel(), support.drawn().train.pixels.ravel())
    assert space["xor_costs"][-1] < 0.05
    assert (np.diff(space["costs"]) < 0).all()
    assert [len(panel.lines) for panel in mpl.pyplot.gcf().axes] == [0, 2, 2]


def test_every_check_of_the_blank_notebook_fails(server):
    assert "/api/lesson/notebook.ipynb" in server.host.get("/lesson/11").text
    cells = code_of(server.host.get("/api/lesson/notebook.ipynb").content)
    assert list(cells) == list(code_of(notebook("ru")))
    space = run(cells, ["setup", "layers"])
    for name in TASKS:
        with pytest.raises(AssertionError, match="three dots"):
            run(cells, [name], space)


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("sigmoid", "1 / (1 + np.exp(z))", "minus before z"),
        ("sigmoid", "1 / 1 + np.exp(-z)", "brackets"),
        ("loss", "-Y * np.log10(sigmoid(z)) - (1 - Y) * np.log10(1 - sigmoid(z))", "base 10"),
        ("loss", "-Y * np.log(sigmoid(z)) + (1 - Y) * np.log(1 - sigmoid(z))", "both terms"),
        ("cost", "np.sum(L) / len(L)", "That is the sum"),
        ("loss_slope", "Y - a", "sign"),
        ("gradient", "X @ dz.T / len(X)", "number of features"),
        ("gradient", "X @ dz / m", "shapes do not fit"),
        ("gradient", "dz @ X.T / m", r"should have \(3, 1\)"),
        ("update", "w + alpha * dw, b + alpha * db", "uphill"),
        ("update", "w - alpha * dw, b - db", "by alpha"),
        ("weighted_sums", "layer.W @ A", "biases"),
        ("relu", "np.max(Z, 0)", "np.maximum"),
        ("backward", "layer.W * signals[0]", "Transpose"),
    ],
)
def test_a_usual_slip_is_named(solutions, name, code, said):
    cell = code_of(notebook("en"))[name].replace("...", code)
    with pytest.raises(AssertionError, match=said):
        exec(cell, dict(solutions))


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("loss", "-(Y * np.log(sigmoid(z)) + (1 - Y) * np.log(1 - sigmoid(z)))"),
        ("cost", "float(np.mean(L))"),
    ],
)
def test_another_right_way_passes(solutions, capsys, name, code):
    exec(code_of(notebook("en"))[name].replace("...", code), dict(solutions))
    assert capsys.readouterr().out.startswith("✓")
