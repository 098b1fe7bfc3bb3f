"""The built-in dataset: seeded drawings of cats and of other things, made without a network."""

from catlab.data.builtin.drawn.assembly import draw_dataset

__all__ = ["draw_dataset"]
