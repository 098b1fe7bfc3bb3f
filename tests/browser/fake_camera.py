"""A film of drawn pictures for Chromium's fake camera."""

import numpy as np
from PIL import Image

from tests import support

WIDTH, HEIGHT, RATE = 320, 240, 10
SCENE_FRAMES = 30
# A strip along the top of the square tells a test which scene is on: white for the cat.
STRIP = 12


def write_film(path):
    """Three seconds of a cat that sways, then three of something else, over and over."""
    train = support.drawn().train
    with path.open("wb") as film:
        film.write(f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F{RATE}:1 Ip A1:1 C420jpeg\n".encode())
        for y in (1, 0):
            picture = Image.fromarray(train.pixels[train.labels == y][0].reshape(64, 64, 3))
            picture = picture.resize((WIDTH, WIDTH), Image.Resampling.BICUBIC)
            for i in range(SCENE_FRAMES):
                frame = picture.rotate(8 * np.sin(i / 3)).crop((0, 40, WIDTH, 40 + HEIGHT))
                frame.paste("white" if y else "black", (0, 0, WIDTH, STRIP))
                luma, *chroma = frame.convert("YCbCr").split()
                planes = [luma, *(plane.reduce(2) for plane in chroma)]
                film.write(b"FRAME\n" + b"".join(plane.tobytes() for plane in planes))
    return path


def camera_flags(film):
    return [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={film}",
    ]


def await_scene(page, cat):
    """Returns as that scene begins."""
    showing = """cat => {
        const context = new OffscreenCanvas(1, 1).getContext("2d");
        context.drawImage(document.querySelector("video"), 150, 2, 1, 1, 0, 0, 1, 1);
        return context.getImageData(0, 0, 1, 1).data[0] > 128 === cat;
    }"""
    for wanted in (not cat, cat):
        page.wait_for_function(showing, arg=wanted, polling=50)
