"""Finding a loaded model its dataset, so that y = 1 means the same to both."""

from collections.abc import Iterable

from catlab.core.linear.classifier import Classifier
from catlab.store.datasets import DatasetEntry


def _folded(classes: tuple[str, str]) -> list[str]:
    return [name.casefold() for name in classes]


def place_model(
    model: Classifier, wanted: DatasetEntry, others: Iterable[DatasetEntry]
) -> tuple[Classifier, DatasetEntry]:
    """The first dataset with the model's classes, and the model in that dataset's order."""
    turned = Classifier(
        -model.w, -model.b, (model.classes[1], model.classes[0])
    )  # 1 − σ(z) = σ(−z)
    for entry in (wanted, *others):
        fitting = [m for m in (model, turned) if _folded(m.classes) == _folded(entry.classes)]
        # Two classes may differ by case alone, and then only the exact spelling tells them apart.
        if same := [m for m in fitting if m.classes == entry.classes] or fitting:
            return Classifier(same[0].w, same[0].b, entry.classes), entry
    return model, wanted
