"""A question bank in Moodle XML."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from catlab.i18n import N_, translator
from catlab.lesson.chapters import cover
from catlab.lesson.checks import LAST_PLACE, Check
from catlab.lesson.homework import plain_tex
from catlab.lesson.homework.plain_tex import PlainTexSheet
from catlab.lesson.homework.variants import Homework
from catlab.lesson.numbers import num
from catlab.lesson.why import why_question

# Moodle takes a point in every language. In its English interface a comma separates thousands.
HOW_TO_TYPE = N_("Type it with a decimal point, such as 0.25, and with no percent sign.")


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _category(quiz: Element, *names: str) -> None:
    path = "/".join(name.replace("/", "//") for name in names)
    _text(SubElement(quiz, "question", type="category"), "category", f"$course$/top/{path}")


def _question(quiz: Element, kind: str, name: str, asked: str, solution: str) -> Element:
    question = SubElement(quiz, "question", type=kind)
    _text(question, "name", name)
    _text(question, "questiontext", asked, format="html")
    _text(question, "generalfeedback", solution, format="html")
    SubElement(question, "defaultgrade").text = "1"
    return question


def _answer(question: Element, text: str, feedback: str, *, right: bool, **more: str) -> Element:
    answer = _text(question, "answer", text, fraction="100" if right else "0", **more)
    _text(answer, "feedback", feedback, format="html")
    return answer


def _numerical(quiz: Element, name: str, check: Check, language: str) -> None:
    asked = check.question_html(language, PlainTexSheet)
    if check.exercise.kind != "whole":
        asked += f"<p>{translator(language)(HOW_TO_TYPE)}</p>"
    solution = check.solution_html(language, PlainTexSheet)
    question = _question(quiz, "numerical", name, asked, solution)

    # Moodle takes the first that matches, so the right one leads and the widest comes last.
    answers = [(check.answer, check.tolerance, "")]
    slips = [(slip.value, slip.tolerance, slip) for slip in check.slips]
    short = round(check.answer, 1)
    if (rounded := check.slip_of(str(short))) and rounded not in check.slips:
        slips.append((short, 0, rounded))
    if check.tolerance and (close := check.slip_of(str(check.answer + LAST_PLACE))):
        slips.append((check.answer, 1.5 * LAST_PLACE, close))
    answers += [(value, room, slip.html(language, PlainTexSheet)) for value, room, slip in slips]
    for place, (value, tolerance, feedback) in enumerate(answers):
        answer = _answer(question, num(value, 6), feedback, right=not place)
        SubElement(answer, "tolerance").text = num(tolerance)


def _multichoice(quiz: Element, name: str, chapter: int, language: str) -> None:
    why = why_question(chapter, language, inline=plain_tex.inline)
    question = _question(quiz, "multichoice", name, f"<p>{why.question_html}</p>", "")
    for tag, value in {"single": "true", "shuffleanswers": "true"}.items():
        SubElement(question, tag).text = value
    for place, option in enumerate(why.options):
        _answer(question, option.html, option.answer_html, right=place == why.right, format="html")


def question_bank(homework: Homework, language: str) -> str:
    """“Why” questions stand apart, so a random draw from a chapter always asks for a number."""
    _, quiz = translator(language), Element("quiz")
    top = f"catlab {homework.code} ({language})"
    titles = {
        chapter: f"{chapter:02}. {cover(chapter, language).title}" for chapter in homework.checks
    }
    for chapter, checks in homework.checks.items():
        _category(quiz, top, titles[chapter])
        for number, check in enumerate(checks, 1):
            variant = _("Variant {number}").format(number=f"{number:03}")
            _numerical(quiz, f"{titles[chapter]} · {variant}", check, language)
    _category(quiz, top, _("“Why” questions"))
    for chapter, title in titles.items():
        _multichoice(quiz, title, chapter, language)
    indent(quiz)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(quiz, "unicode")}\n'
