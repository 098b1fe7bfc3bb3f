"""Which pictures the dataset holds, and how each is lit."""

from collections.abc import Callable
from random import Random

import numpy as np

from catlab.core.examples import SIDE, Bytes, Examples
from catlab.data.builtin.drawn import animals, cats, flowers, places, things
from catlab.data.builtin.drawn.pen import Pen
from catlab.data.dataset import CAT_CLASSES, Dataset

Subject = Callable[[Pen, Random], None]

# Accuracy on real photos moves by a few points with the seed, and so with any change to the
# drawings. This one was chosen on the 209 classic training photos, without the 50 test photos.
SEED = 6
M_TRAIN = 300
M_TEST = 100

# Subjects with their shares. A linear model sees mostly colour, so what it learns here carries
# over to photos only if the mix is like a photo album's: cats indoors, the rest mainly outdoors.
CATS: dict[Subject, int] = {cats.portrait: 14, cats.close_up: 1, cats.sitting: 2, cats.lying: 4}
NON_CATS: dict[Subject, int] = {
    flowers.blossom: 7,
    flowers.tulips: 3,
    places.mountains: 3,
    places.farm: 4,
    places.sea: 2,
    places.city: 2,
    places.desert: 1,
    places.winter: 1,
    things.balloon: 1,
    things.car: 1,
    things.plane: 1,
    things.cup: 1,
    things.fruit: 1,
    animals.bird: 3,
    animals.butterfly: 1,
    animals.dog: 1,
    animals.fish: 1,
    animals.frog: 1,
    animals.owl: 1,
}

_ACROSS = np.linspace(-1, 1, SIDE)


def draw_dataset() -> Dataset:
    """The same pictures on every call, half of them cats."""
    rng = Random(SEED)
    train = _draw_examples(rng, M_TRAIN)
    test = _draw_examples(rng, M_TEST)
    return Dataset(CAT_CLASSES, train, test)


def _draw_examples(rng: Random, m: int) -> Examples:
    subjects = _deal(CATS, m // 2) + _deal(NON_CATS, m // 2)
    rng.shuffle(subjects)
    pixels = np.stack([_draw_picture(subject, rng).ravel() for subject in subjects])
    labels = np.array([subject in CATS for subject in subjects], dtype=np.uint8)
    return Examples(pixels, labels)


def _deal(shares: dict[Subject, int], count: int) -> list[Subject]:
    """Dealt evenly, not sampled, so that training and test pictures have the same mix."""
    deck = [subject for subject, share in shares.items() for _ in range(share)]
    return [deck[index * len(deck) // count] for index in range(count)]


def _draw_picture(subject: Subject, rng: Random) -> Bytes:
    pen = Pen.on_new_sheet()
    subject(pen.mirrored() if rng.random() < 0.5 else pen, rng)
    return _light(pen.picture(), rng)


def _light(picture: Bytes, rng: Random) -> Bytes:
    """A soft lamp somewhere near the middle: dim or bright, warm or cool."""
    x, y = rng.uniform(-0.7, 0.7), rng.uniform(-0.6, 0.3)
    squared_distance = np.add.outer((_ACROSS - y) ** 2, (_ACROSS - x) ** 2)
    brightness = rng.uniform(0.9, 1.12) / (1 + rng.uniform(0.03, 0.2) * squared_distance)
    warmth = rng.uniform(-0.04, 0.04)
    channels = [brightness * (1 + warmth), brightness, brightness * (1 - warmth)]
    lit: Bytes = np.minimum(picture * np.stack(channels, axis=-1), 255).astype(np.uint8)
    return lit
