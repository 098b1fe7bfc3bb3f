"""Every translatable text in the source. `python -m tests.messages` lists the untranslated ones."""

import io
from contextlib import redirect_stderr
from pathlib import Path

from babel.messages.extract import extract_from_file

from catlab import errors
from catlab.i18n import catalog

ROOT = Path(__file__).parents[1]
SOURCES = [
    ("app", "*.py", "python", ["_", "N_", *(n for n in vars(errors) if n.endswith("Error"))]),
    ("templates", "*.html", "jinja2.ext:babel_extract", ["_"]),
    ("static", "*.js", "javascript", ["t"]),
]


def used_messages():
    """Each text, with a file that uses it."""
    options = {"silent": "false", "parse_template_string": True, "jsx": False}
    # Babel complains of f-strings among an error's values, which are not messages.
    with redirect_stderr(io.StringIO()):
        return {
            message: path.relative_to(ROOT)
            for folder, pattern, method, keywords in SOURCES
            for path in sorted((ROOT / folder).rglob(pattern))
            for _, message, *_ in extract_from_file(
                method, path, dict.fromkeys(keywords), (), options
            )
        }


if __name__ == "__main__":
    for text, path in used_messages().items():
        if not catalog("ru").get(text):
            print(f"{path}: {text}")
