"""What a user takes away from a run: the history, the weight picture and a standalone script."""

import math
import zipfile
from importlib.resources import files
from typing import IO

import numpy as np

from catlab.core.examples import PICTURE_SHAPE, SIDE
from catlab.core.history import History, Record
from catlab.core.predictor import Predictor
from catlab.core.sight import PIXELS
from catlab.data.pictures.render import png, signed_picture
from catlab.store.encoder import FILE, EncoderStore
from catlab.store.model_file import encode_model

# catlab's own formulas and reader, so that the script does the same sums on the same pixels.
LIBRARY = (
    "core/model.py",
    "core/network.py",
    "core/encoder.py",
    "data/pictures/reader.py",
    "data/pictures/colour.py",
    "data/pictures/wholeness.py",
    "core/examples.py",
    "errors.py",
)
GAP = 2  # white pixels between the units on a sheet


def history_csv(record: Record, with_test: bool) -> bytes:
    lines = ["step,alpha,train_cost,test_cost"]
    for step, (cost, test_cost) in enumerate(record.costs.T.tolist()):
        lines.append(f"{step},{record.alpha_at(step)},{cost},{test_cost if with_test else ''}")
    return "\n".join([*lines, ""]).encode()


def weights_png(predictor: Predictor) -> bytes:
    """The first layer's units in rows, each on its own scale."""
    units = predictor.pictures()
    across, pitch = math.ceil(math.sqrt(len(units))), SIDE + GAP
    down = math.ceil(len(units) / across)
    sheet = np.full((down * pitch - GAP, across * pitch - GAP, 3), 255, np.uint8)
    for i, unit in enumerate(units):
        top, left = (pitch * place for place in divmod(i, across))
        sheet[top : top + SIDE, left : left + SIDE] = signed_picture(unit).reshape(PICTURE_SHAPE)
    return png(sheet, zoom=max(2, 8 // across), width=sheet.shape[1])


def write_script(
    file: IO[bytes], history: History, step: int, predictor: Predictor, encoder: EncoderStore
) -> None:
    """A zip that repeats the run up to `step` and classifies pictures, without catlab."""
    learner, recipe = history.learner, history.learner.recipe
    start = history.view(0).predictor(predictor.classes)
    with zipfile.ZipFile(file, "w") as archive:
        script = files("catlab.templates").joinpath("export/retrain.py").read_bytes()
        archive.writestr("retrain.py", script)
        for path in LIBRARY:
            archive.writestr(f"library/catlab/{path}", files("catlab").joinpath(path).read_bytes())
        archive.writestr("library/catlab/__init__.py", "")
        if learner.sight is not PIXELS:
            archive.writestr(f"encoder/{FILE}", encoder.read())
            notice = files("catlab.templates").joinpath("export/NOTICE.txt").read_bytes()
            archive.writestr("encoder/NOTICE.txt", notice)
        archive.writestr("model.npz", encode_model(predictor))
        with archive.open("run.npz", "w", force_zip64=True) as member:
            np.savez(
                member,
                labels=learner.train.labels,
                alphas=np.array([history.record.alpha_at(turn) for turn in range(step)]),
                squared=recipe.loss == "squared",
                center=recipe.center,
                l2=recipe.l2,
                batch=learner.batch,
                seed=recipe.seed,
                allow_pickle=False,
                **{recipe.features: learner.problem.X.values, **start.arrays()},
            )
