"""What stands around every chapter: the map, the slides' addresses and the symbols' colours."""

import re

from catlab.lesson import loop_map, markup
from catlab.lesson.chapters import CHAPTERS


def test_every_chapter_is_on_the_map_and_has_the_same_slides_in_both_languages(server):
    contents = server.host.get("/lesson").text
    assert [int(n) for n in re.findall(r'data-progress="(\d+)"', contents)] == list(CHAPTERS)
    for number in CHAPTERS:
        pages = [
            server.host.get(f"/lesson/{number}", headers={"Accept-Language": code}).text
            for code in ("en", "ru")
        ]
        english, russian = (re.findall(r'slide" id="([\w-]+)"', page) for page in pages)
        assert english == russian
        assert len(set(english)) == len(english) > 2
        assert '<li class="lit">' in pages[0]
        for stage in loop_map.LOOP:
            if stage.anchor and number in stage.chapters:
                assert stage.anchor[1:] in english


def test_symbols_are_coloured_and_other_letters_are_not():
    tex = r"\hat y - y + w^\T x + b + \mathit{b} + \dz + z + J + m + \text{x}"
    tones = re.findall(r'class="tone-(\w+)"', markup.mathml(tex, "en"))
    assert tones == ["yhat", "y", "w", "x", "b", "slope", "z", "loss"]
