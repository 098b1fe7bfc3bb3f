"""A photo that the browser has shrunk stands in for the whole one."""

import base64

import numpy as np

from catlab.data.pictures.reader import read_both
from tests.data.test_large_pictures import photo

SENT = """async (text) => {
  const base = document.querySelector("script[type=module]").src;
  const { pictureForm } = await import(`${base.split("/js/")[0]}/js/lib/shrink.js`);
  const file = new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
  const form = await pictureForm(file, false);
  return [...new Uint8Array(await form.get("file").arrayBuffer())];
}"""


def test_a_shrunk_photo_gives_nearly_the_same_picture_in_both_sizes(visit, shared_server):
    page = visit(f"http://classroom.test:{shared_server.port}/", phone=True)

    def sent(data):
        return bytes(page.evaluate(SENT, base64.b64encode(data).decode()))

    for data in (photo(0, (2001, 1500), orientation=6), photo(1, (400, 301), "PNG")):
        light = sent(data)
        assert len(light) < 70_000 < len(data)
        whole, shrunk = read_both(data), read_both(light)
        assert np.abs(shrunk.large - whole.large.astype(float)).mean() < 4
        assert np.abs(shrunk.pixels - whole.pixels.astype(float)).mean() < 3
    assert read_both(sent(photo(2, (64, 64)) + bytes(100_000))).large is None
