"""MobileNetV3-Small, a network that someone else trained: a picture in, 576 features out.

A stack of maps is (height, width, channels), so a 1×1 convolution is a plain matrix product.
Pictures go through one at a time: their maps stay in the processor's cache, and the numbers of
one cannot depend on the others.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray
from PIL import Image

Floats = NDArray[np.float32]
Weights = Mapping[str, Floats]

INPUT_SIDE = 224
CELLS = 7  # the last maps are 7×7
N_FEATURES = 576
# Red, green and blue in the photos that the network was trained on.
MEAN = np.array([0.485, 0.456, 0.406], np.float32)
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)


def relu(z: Floats) -> Floats:
    return z.clip(0, np.inf, out=z)  # four times as fast as np.maximum


def hard_sigmoid(z: Floats) -> Floats:
    """The sigmoid drawn with three straight lines."""
    a = z * (1 / 6)
    a += 0.5
    return a.clip(0, 1, out=a)


def hard_swish(z: Floats) -> Floats:
    z *= hard_sigmoid(z)
    return z


# Each block's name in the file, its stride and its activation.
BLOCKS = (
    ("blocks.0.0", 2, relu),
    ("blocks.1.0", 2, relu),
    ("blocks.1.1", 1, relu),
    ("blocks.2.0", 2, hard_swish),
    ("blocks.2.1", 1, hard_swish),
    ("blocks.2.2", 1, hard_swish),
    ("blocks.3.0", 1, hard_swish),
    ("blocks.3.1", 1, hard_swish),
    ("blocks.4.0", 2, hard_swish),
    ("blocks.4.1", 1, hard_swish),
    ("blocks.4.2", 1, hard_swish),
)


@dataclass(frozen=True)
class Layer:
    w: Floats  # (height, width, inputs, outputs)
    b: Floats


def read_layer(weights: Weights, name: str, norm: str | None = None) -> Layer:
    """Batch norm only scales and shifts each output, so it goes into w and b."""
    w = weights[f"{name}.weight"].transpose(2, 3, 1, 0)
    if norm is None:
        return Layer(w.copy(), weights[f"{name}.bias"])
    scale = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
    b = weights[f"{norm}.bias"] - scale * weights[f"{norm}.running_mean"]
    return Layer(np.ascontiguousarray(w * scale), b)


def add_bias(z: Floats, b: Floats) -> Floats:
    """NumPy is quick along long rows, so a whole row of cells gets its biases at once."""
    rows = z.reshape(len(z), -1)
    rows += b[None].repeat(z.shape[1], 0).ravel()
    return rows.reshape(z.shape)


def average(x: Floats) -> Floats:
    """The mean of each map, as a stack of 1×1 maps."""
    cells = x.reshape(-1, x.shape[2])
    return (np.full(len(cells), 1 / len(cells), np.float32) @ cells)[None, None]


def mix(x: Floats, layer: Layer) -> Floats:
    """The same neurons at every cell, each looking at all the channels there."""
    height, width, channels = x.shape
    z = x.reshape(-1, channels) @ layer.w.reshape(channels, -1)
    return add_bias(z.reshape(height, width, -1), layer.b)


def slide(x: Floats, layer: Layer, stride: int) -> Floats:
    """One small neuron for each channel, slid over that channel alone."""
    side, _, channels = x.shape
    size, margin = len(layer.w), len(layer.w) // 2
    padded = np.zeros((side + 2 * margin, side + 2 * margin, channels), np.float32)
    padded[margin:-margin, margin:-margin] = x
    # moved[j] is x moved j cells left, each row unrolled. Only a stride makes it a copy.
    down, across, deep = padded.strides
    cells = side // stride
    shape = (size, len(padded), cells, channels)
    moved = as_strided(padded, shape, (across, down, stride * across, deep))
    moved = moved.reshape(size, len(padded), -1)
    # shifted[i, j] is that moved i cells up.
    across, down, deep = moved.strides
    shifted = as_strided(
        moved, (size, size, cells, cells * channels), (down, across, stride * down, deep)
    )
    w = layer.w.repeat(cells, 2).reshape(size, size, -1)
    return add_bias(np.einsum("ijyx,ijx->yx", shifted, w).reshape(cells, cells, -1), layer.b)


class Block:
    """Widen to more channels, look around in each, turn some of them down, and narrow again."""

    def __init__(
        self, weights: Weights, name: str, stride: int, activation: Callable[[Floats], Floats]
    ) -> None:
        def layer(conv: str, norm: str | None = None) -> Layer:
            return read_layer(weights, f"{name}.{conv}", norm and f"{name}.{norm}")

        self.stride, self.activation = stride, activation
        self.widen = self.gate = None
        if f"{name}.conv_pwl.weight" in weights:
            self.widen = layer("conv_pw", "bn1")
            self.look, self.narrow = layer("conv_dw", "bn2"), layer("conv_pwl", "bn3")
        else:
            self.look, self.narrow = layer("conv_dw", "bn1"), layer("conv_pw", "bn2")
        if f"{name}.se.conv_reduce.weight" in weights:
            self.gate = layer("se.conv_reduce"), layer("se.conv_expand")

    def __call__(self, x: Floats) -> Floats:
        a = self.activation(mix(x, self.widen)) if self.widen else x
        a = self.activation(slide(a, self.look, self.stride))
        if self.gate:
            a *= hard_sigmoid(mix(relu(mix(average(a), self.gate[0])), self.gate[1]))
        a = mix(a, self.narrow)
        return a + x if a.shape == x.shape else a


@dataclass(frozen=True)
class Early:
    """Where the network starts."""

    filters: Floats  # (16, 3, 3, 3): the first layer's neurons, as 3×3 colour pictures
    maps: list[Floats]  # (channels, side, side): 16×112×112 from them, then 16×56×56 and 24×28×28


class Encoder:
    """Pictures are bytes, (m, 224, 224, 3). Smaller squares are enlarged.

    Keep BLAS to one thread while using it: with more, sums round differently in the fifth digit.
    """

    def __init__(self, weights: Weights) -> None:
        self._first = read_layer(weights, "conv_stem", "bn1")
        self._blocks = [Block(weights, *block) for block in BLOCKS]
        self._last = read_layer(weights, "blocks.5.0.conv", "blocks.5.0.bn1")

    def features(self, pictures: NDArray[np.uint8]) -> Floats:
        """(m, 576): the mean of each map."""
        result = np.empty((len(pictures), N_FEATURES), np.float32)
        for i, picture in enumerate(pictures):
            result[i] = average(self._forward(picture))
        return result

    def maps(self, pictures: NDArray[np.uint8]) -> Floats:
        """(m, 576, 7, 7): how strongly each feature shows in each part of a picture."""
        result = np.empty((len(pictures), N_FEATURES, CELLS, CELLS), np.float32)
        for i, picture in enumerate(pictures):
            result[i] = self._forward(picture).transpose(2, 0, 1)
        return result

    def early(self, picture: NDArray[np.uint8]) -> Early:
        stacks = [self._begin(picture)]
        for block in self._blocks[:2]:
            stacks.append(block(stacks[-1]))
        filters = self._first.w.transpose(3, 0, 1, 2).copy()
        return Early(filters, [stack.transpose(2, 0, 1) for stack in stacks])

    def _forward(self, picture: NDArray[np.uint8]) -> Floats:
        x = self._begin(picture)
        for block in self._blocks:
            x = block(x)
        return hard_swish(mix(x, self._last))

    def _begin(self, picture: NDArray[np.uint8]) -> Floats:
        """Sixteen neurons, each slid over the picture's 3×3 patches."""
        if len(picture) != INPUT_SIDE:
            size = (INPUT_SIDE, INPUT_SIDE)
            picture = np.asarray(Image.fromarray(picture).resize(size, Image.Resampling.BICUBIC))
        padded = np.zeros((3, INPUT_SIDE + 2, INPUT_SIDE + 2), np.float32)
        colours = picture.transpose(2, 0, 1).astype(np.float32, order="C")
        colours -= 255 * MEAN[:, None, None]
        colours *= 1 / (255 * DEVIATION[:, None, None])
        padded[:, 1:-1, 1:-1] = colours
        patches = np.concatenate(
            [padded[:, i : i + INPUT_SIDE : 2, j : j + INPUT_SIDE : 2] for i, j in np.ndindex(3, 3)]
        )
        return hard_swish(mix(patches.transpose(1, 2, 0), self._first))
