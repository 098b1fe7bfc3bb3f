"""Watch a machine learn cat / not cat."""

from typing import TYPE_CHECKING

from catlab.errors import CatlabError

if TYPE_CHECKING:
    from catlab.api import Model, Training, keep_dataset, load_dataset, load_model, train

__all__ = [
    "CatlabError",
    "Model",
    "Training",
    "keep_dataset",
    "load_dataset",
    "load_model",
    "train",
]


def __getattr__(name: str) -> object:
    """NumPy loads on first use, so that the command can take over Ctrl-C before it."""
    if name not in __all__:
        raise AttributeError(f"module 'catlab' has no attribute {name!r}")
    from catlab import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
