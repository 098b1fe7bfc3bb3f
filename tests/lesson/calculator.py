"""A reader with a calculator: it redoes the arithmetic of displayed MathML, in decimal."""

import re
from decimal import Decimal
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np

KEYS = {
    "D": Decimal,
    "e": Decimal(1).exp(),
    "ln": lambda x: x.ln(),
    "exp": lambda x: x.exp(),
    "sqrt": lambda x: x.sqrt(),
    "tanh": lambda x: 1 - 2 / (1 + (2 * x).exp()),
    "σ": lambda x: 1 / (1 + (-x).exp()),
    "max": max,
    "row": lambda *values: np.array(values),
}
SIGNS = str.maketrans({"−": "-", "⋅": "*", "·": "*", "×": "*", ";": ",", "…": "dots"})
SYMBOL = " symbol "
NUMBER = r"\d+(?:\.\d+)?"
LITERAL = re.compile(rf"-?({NUMBER})(?:\*\(10\)\*\*\((-?\d+)\))?(%?)")


def _spelt(node):
    """As it would be typed on one line."""
    parts, text = [_spelt(child) for child in node], (node.text or "").strip()
    match node.tag:
        case "mn":
            return text.replace(",", ".")
        case "mo":
            return text.translate(SIGNS)
        case "mi":
            return text if text in (*KEYS, "%") and text != "D" else SYMBOL
        case "mspace":
            return "\n" if node.get("width") in ("1em", "2em") else ""
        case "mfrac":
            return "(({})/({}))".format(*parts)
        case "msup":
            return f"{parts[0] if parts[0] in ')]' else f'({parts[0]})'}**({parts[1]})"
        case "msqrt":
            return f"sqrt({''.join(parts)})"
        case "mtable":
            return ",".join(parts)
        case "mtr":
            return f"[{','.join(parts)}]"
        case "mrow" if "@" in parts:
            at = parts.index("@")
            argument = "".join(parts[at + 1 :])
            return "".join(parts[:at]) + (argument if argument[:1] == "(" else f"({argument})")
        case "math" | "mrow" | "mtd" | "mstyle" | "mpadded":
            return "".join(parts)
    return SYMBOL


def _statements(line):
    """Cut at the commas and wide gaps that stand outside all brackets."""
    depth, pieces = 0, [""]
    for sign in line:
        depth += (sign in "([") - (sign in ")]")
        if sign in ",\n→⇒<>≤≥" and not depth:
            pieces.append("")
        else:
            pieces[-1] += sign
    return pieces


def lines_of(html):
    """Each formula, and each piece of mathematics in a sentence or a cell."""
    joined = re.sub(r"</math>(?:</span><span>)?<math[^>]*>", "", html)
    for math in re.findall(r"<math.*?</math>", joined.replace("&ApplyFunction;", "@")):
        yield from _statements(_spelt(ElementTree.fromstring(math)))


def _value(side):
    if not re.search(r"\d", side) or set(re.findall(r"[^\W\d]+", side)) - set(KEYS):
        return None
    side = re.sub(r"\]\]\*?\[\[", "]]@[[", side)  # a product of matrices
    typed = re.sub(r"(?<=[\d)])(?=[(a-zσ])", "*", side).replace("%", "/100")
    typed = re.sub(NUMBER, r"D('\g<0>')", typed).replace("[", "row(").replace("]", ")")
    return np.ravel(eval(typed, dict(KEYS)))


def _half_units(side):
    """For a plain number or a list of them: half a unit of each one's last place."""
    found = [LITERAL.fullmatch(cell) for cell in re.sub(r"[][]", "", side).split(",")]
    if not all(found):
        return None
    powers = (Decimal(f[1]).as_tuple().exponent + int(f[2] or 0) - 2 * len(f[3]) for f in found)
    return np.array([Decimal(10) ** power / 2 for power in powers])


def recompute(line):
    """How many sides were recomputed. `=` must be exact, and `≈` must round to the result."""
    pieces = re.split("(:?=|≔|≈)", line.strip())
    signs, sides = pieces[1::2], [side.strip() for side in pieces[::2]]
    if not signs:
        return 0
    values = list(map(_value, sides))
    for sign, (left, right) in zip(signs, pairwise(values), strict=True):
        if sign == "=" and left is not None and right is not None:
            assert (abs(left - right) <= Decimal("1e-13") * abs(right)).all(), f"not equal: {line}"
    *working, result = values
    working = [value for value in working if value is not None]
    if result is None or (slack := _half_units(sides[-1])) is None:
        return 0
    for value in working:
        assert (abs(value - result) <= slack).all(), f"a calculator gives {value}: {line}"
    return len(working)


def typed_line(text):
    """A line of the lab, which is plain text. There `=` only brings in rounded operands."""
    text = re.sub(r"ln ([\d.]+)", r"ln(\1)", text).translate(SIGNS).replace(" ", "")
    plain = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: f"**({power[0].translate(plain)})", text)
    *_, arithmetic, sign, result = re.split("([=≈])", text.replace("*10**", "*(10)**"))
    return arithmetic + sign + result
