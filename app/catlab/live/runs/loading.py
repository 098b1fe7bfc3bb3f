"""Finding a loaded model its dataset, so that y = 1 means the same to both."""

from collections.abc import Iterable

from catlab.core.predictor import Predictor
from catlab.store.datasets import DatasetEntry


def _folded(classes: tuple[str, str]) -> list[str]:
    return [name.casefold() for name in classes]


def place_model(
    model: Predictor, wanted: DatasetEntry, others: Iterable[DatasetEntry]
) -> tuple[Predictor, DatasetEntry]:
    """The first dataset with the model's classes, and the model in that dataset's order."""
    turned = model.turned()
    for entry in (wanted, *others):
        fitting = [m for m in (model, turned) if _folded(m.classes) == _folded(entry.classes)]
        # Two classes may differ by case alone, and then only the exact spelling tells them apart.
        if same := [m for m in fitting if m.classes == entry.classes] or fitting:
            return same[0].with_classes(entry.classes), entry
    return model, wanted
