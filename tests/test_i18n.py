import re
from collections import defaultdict

from babel.messages.pofile import read_po

from catlab.i18n import LOCALE, catalog
from tests.messages import used_messages


def test_every_text_is_translated_and_no_translation_is_unused():
    used, translated = set(used_messages()), {key for key, text in catalog("ru").items() if text}
    assert used - translated == set()
    assert translated - used == set()


def test_translations_are_russian_and_keep_their_placeholders():
    for english, russian in catalog("ru").items():
        assert set(re.findall(r"\{\w+\}", russian)) == set(re.findall(r"\{\w+\}", english)), english
        if re.search(r"[a-z]{4}", re.sub(r"\{\w+\}", "", english)):
            assert re.search("[а-яё]", russian, re.IGNORECASE), english


def test_no_text_has_two_translations():
    found = defaultdict(set)
    for path in (LOCALE / "ru").glob("*.po"):
        with path.open("rb") as file:
            for entry in read_po(file):
                found[entry.id].add(entry.string)
    assert {key: texts for key, texts in found.items() if key and len(texts) > 1} == {}
