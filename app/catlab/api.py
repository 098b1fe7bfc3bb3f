"""catlab from Python. The command line is a thin layer over this."""

import os
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, BinaryIO
from weakref import WeakKeyDictionary

from catlab.core import linalg
from catlab.core.copies import Copies
from catlab.core.examples import Picture
from catlab.core.history import History, trained
from catlab.core.metrics import Score, score
from catlab.core.model import Array
from catlab.core.models import learner_for
from catlab.core.predictor import Prediction, Predictor
from catlab.core.problem import Problem
from catlab.core.recipe import DEFAULT_STEPS, MAX_STEPS, Recipe, check_alpha, check_range
from catlab.core.sight import PIXELS, Pretrained
from catlab.data.dataset import Dataset
from catlab.data.importing.reading import Collection, read_collection
from catlab.data.pictures.large_file import LargeFile
from catlab.data.pictures.reader import read_both, read_picture
from catlab.errors import CatlabError, InputError, NotFoundError, StorageError
from catlab.settings import data_home
from catlab.store import exports, model_file
from catlab.store.database import storage_errors
from catlab.store.datasets import CLASSIC, NEGATIVES, DatasetEntry
from catlab.store.encoder import EncoderStore
from catlab.store.files import replacing
from catlab.store.home import Home

Place = str | os.PathLike[str]
Progress = Callable[[int, int], None]  # done, total

# Where `load_dataset` found each kept dataset, so that its features are kept there too.
_kept_as: WeakKeyDictionary[Dataset, tuple[Path, DatasetEntry]] = WeakKeyDictionary()


def _silent(done: int, total: int) -> None:
    pass


@contextmanager
def _writing(path: Place) -> Iterator[BinaryIO]:
    try:
        with replacing(Path(path).absolute()) as file:
            yield file
    except OSError as error:
        raise StorageError(
            "Cannot write {file}: {cause}.", file=path, cause=error.strerror
        ) from error


@dataclass(frozen=True, eq=False)
class Model:
    """A trained model. Its arrays are attributes: `w` and `b`, or a network's `W1`, `b1`, …"""

    predictor: Predictor

    @property
    def classes(self) -> tuple[str, str]:
        return self.predictor.classes

    @property
    def features(self) -> str:
        """What it sees: "pixels" or "pretrained"."""
        return self.predictor.sight.name

    @property
    def hidden(self) -> list[int]:
        """The sizes of the hidden layers; none for one neuron."""
        return list(self.predictor.recipe().hidden)

    @property
    def activation(self) -> str | None:
        return self.predictor.recipe().activation if self.hidden else None

    def __getattr__(self, name: str) -> Any:
        if name == "predictor" or name not in (arrays := self.predictor.arrays()):
            raise AttributeError(f"This model has no {name!r}")
        return arrays[name] if arrays[name].ndim else arrays[name].item()

    def classify(self, picture: Place | bytes) -> Prediction:
        """`z`, `p` and `label` for a picture file, given by its path or its content."""
        return self.predict(self.read(picture))

    def read(self, picture: Place | bytes) -> Picture:
        """A picture file at the sizes that this model needs."""
        source = picture if isinstance(picture, bytes) else Path(picture)
        return Picture(read_picture(source)) if self.features == "pixels" else read_both(source)

    def predict(self, picture: Picture) -> Prediction:
        with linalg.one_blas_thread():
            return self.predictor.predict(picture)

    def save(self, path: Place) -> None:
        with _writing(path) as file:
            file.write(model_file.encode_model(self.predictor))

    def save_weights_picture(self, path: Place) -> None:
        with _writing(path) as file:
            file.write(exports.weights_png(self.predictor))


@dataclass(frozen=True, eq=False)
class Training:
    model: Model
    alpha: float
    cost: Array  # J at steps 0…N
    train: Score
    test: Score
    seconds: float
    b: float  # of the unit that gives z
    dead: list[int]  # how many units of each hidden layer have stopped learning
    _history: History

    @property
    def stuck(self) -> bool:
        """The gradient at the start is exactly zero, so no α moves it."""
        return self._history.learner.stuck

    @property
    def copies(self) -> Copies:
        """Exact copies across the split or the classes, among the pictures that were used."""
        return self._history.learner.problem.copies

    def save_history(self, path: Place) -> None:
        """A CSV of α, training J and test J at every step."""
        # `train` spares itself the test curve, so go over the same steps again with it.
        with linalg.one_blas_thread():
            history = trained(self._history.learner, self.alpha, self._history.reached)
        with _writing(path) as file:
            file.write(exports.history_csv(history.record, self.test.total > 0))

    def save_script(self, path: Place) -> None:
        """A zip with a NumPy script that repeats this training and classifies pictures."""
        with _writing(path) as file:
            history, encoder = self._history, EncoderStore(data_home())
            exports.write_script(file, history, history.reached, self.model.predictor, encoder)


def load_dataset(
    data: Place, positive: str | None = None, *, progress: Progress = _silent
) -> Dataset:
    """A kept dataset by its name, or a folder, zip or .h5 file by its path."""
    path = Path(data)
    if isinstance(data, str) and (path.name == data or not path.exists()):
        with closing(Home(data_home())) as home:
            entry = home.datasets.find(data)
            if entry and entry.built_in == NEGATIVES and path.exists():
                entry = None  # the user's own folder of that name comes first
            if entry or data == CLASSIC:
                entry = home.datasets.named(data)
                dataset = home.datasets.load(entry)
                if positive not in (None, dataset.classes[1]):
                    dataset = Collection.from_dataset(dataset).to_dataset(positive)
                _kept_as[dataset] = (home.folder, entry)
                return dataset
    return read_collection(_existing(data), progress).to_dataset(positive)


def load_to_keep(path: Path, positive: str | None, progress: Progress) -> Dataset:
    """Like `load_dataset`, but with both sizes from one reading, since both will be stored."""
    path = _existing(path)
    with closing(Home(data_home())), storage_errors(data_home()):
        spill = LargeFile.temporary(data_home() / "incoming")
        return read_collection(path, progress, spill).to_dataset(positive)


def _existing(data: Place) -> Path:
    if not os.fspath(data) or not Path(data).exists():
        raise NotFoundError("There is no dataset, folder or file named “{name}”.", name=data)
    return Path(data)


def keep_dataset(dataset: Dataset, name: str) -> None:
    """Keep a dataset under CATLAB_HOME, where the lab and `load_dataset` find it by name."""
    with closing(Home(data_home())) as home:
        home.datasets.add(name, dataset)


def with_features(dataset: Dataset, *, progress: Progress = _silent) -> Dataset:
    """The dataset with its pretrained features. Those of a kept one are computed only once."""
    if not any(len(side.without_features()) for side in (dataset.train, dataset.test)):
        return dataset
    folder, entry = _kept_as.get(dataset, (data_home(), None))
    with closing(Home(folder)) as home, linalg.one_blas_thread():
        return home.features.complete(dataset, entry, progress)


def train(
    data: Dataset | Place,
    alpha: float | None = None,
    steps: int = DEFAULT_STEPS,
    *,
    progress: Progress = _silent,
    **options: Any,
) -> Training:
    """Gradient descent. `options` are the fields of `Recipe`; α defaults to suit the data."""
    if unknown := options.keys() - {field.name for field in fields(Recipe)}:
        raise InputError("There is no option named “{name}”.", name=min(unknown))
    recipe = Recipe(**options)
    check_range("steps", steps, 0, MAX_STEPS)
    if alpha is not None:
        check_alpha(alpha)
    dataset = data if isinstance(data, Dataset) else load_dataset(data)
    sight = PIXELS
    if recipe.features != sight.name:
        dataset, sight = with_features(dataset), Pretrained(EncoderStore(data_home()).load)
    with linalg.one_blas_thread():
        started = time.perf_counter()
        learner = learner_for(Problem(dataset.train, dataset.test, sight=sight), recipe)
        alpha = alpha or learner.default_alpha
        history = trained(learner, alpha, steps, with_test=False, progress=progress)
        if history.record.overflowed:
            raise _overflow(history)
        view = history.view(steps)
        predictor = view.predictor(dataset.classes)
        train_score = score(view.z, learner.train.labels)
        test_score = score(predictor.z(learner.problem.test_X), learner.test.labels)
        seconds = time.perf_counter() - started
    dead, cost = [sum(layer) for layer in view.dead()], history.record.costs[0]
    _warn_of_dead_layer(recipe, dead)
    return Training(
        Model(predictor), alpha, cost, train_score, test_score, seconds, view.b, dead, history
    )


def _overflow(history: History) -> InputError:
    if (safe := history.learner.safe_alpha) is None:
        return InputError(
            "The weights overflowed after step {step}. Try a smaller α.", step=history.reached
        )
    return InputError(
        "The weights overflowed after step {step}: α is too large. Keep it under {safe}.",
        step=history.reached,
        safe=f"{safe:.3g}",
    )


def _warn_of_dead_layer(recipe: Recipe, dead: list[int]) -> None:
    if layers := [i for i, size in enumerate(recipe.hidden) if dead[i] == size]:
        cure = (
            "a start other than zeros" if recipe.start == "zeros" else "a smaller α or another seed"
        )
        warnings.warn(
            f"Every unit of hidden layer {layers[0] + 1} is dead: its slope is zero on all the "
            f"training pictures, so no gradient passes through it. Try {cure}.",
            RuntimeWarning,
            stacklevel=3,
        )


def load_model(path: Place) -> Model:
    try:
        with Path(path).open("rb") as file:
            found = model_file.decode_model(file.read(model_file.MAX_BYTES + 1))
    except OSError as error:
        raise NotFoundError("{file}: {cause}", file=path, cause=error.strerror) from error
    except CatlabError as error:
        raise InputError("{file}: {cause}", file=path, cause=error) from error
    return Model(found)
