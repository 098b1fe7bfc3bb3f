"""The “why” questions."""

import re
from collections import Counter

import pytest

from catlab.i18n import LANGUAGES
from catlab.lesson.why import why_question

ALL = range(1, 16)


def words(html):
    return re.sub(r"<[^>]+>", "", html)


@pytest.mark.parametrize("chapter", ALL)
def test_both_languages_ask_alike_and_answer_every_option(chapter):
    for seed in range(4):
        english, russian = (why_question(chapter, language, seed) for language in ("en", "ru"))
        assert english.right == russian.right
    for why in (english, russian):
        assert len({option.answer_html for option in why.options}) == 4
    for option in russian.options:
        assert re.search("[а-я]", option.html)
        assert not re.search(r"\d\.\d|\$", words(option.html + option.answer_html))


@pytest.mark.parametrize("language", LANGUAGES)
def test_neither_place_nor_length_gives_the_right_option_away(language):
    questions = [why_question(chapter, language) for chapter in ALL]
    places = Counter(why.right for why in questions)
    ranks = Counter(
        sum(len(words(o.html)) > len(words(why.options[why.right].html)) for o in why.options)
        for why in questions
    )
    assert max(places.values()) <= 5
    assert max(ranks.values()) <= 5
