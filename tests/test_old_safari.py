"""What Safari 16.5 cannot read, though the WebKit that we test in can."""

import re
from importlib.resources import files


def nested_selectors(css):
    inside = []
    for selector, brace in re.findall(r"([^{};]*)([{}])", re.sub(r"(?s)/\*.*?\*/", "", css)):
        if brace == "}":
            inside.pop()
            continue
        if any(not outer.startswith("@") for outer in inside):
            yield selector.strip()
        inside.append(selector.strip())


def test_no_nested_rule_starts_with_a_tag():
    """Before 17.2, Safari drops it and the rules after it. Write `& body` for `body`."""
    sheets = files("catlab.static").joinpath("css").rglob("*.css")
    nested = [rule for sheet in sheets for rule in nested_selectors(sheet.read_text("utf-8"))]
    assert nested
    assert [rule for rule in nested if rule[0].isalpha()] == []
