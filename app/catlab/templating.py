"""Jinja2, set up alike for pages and for homework on paper."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from catlab.i18n import translator


def new_environment(language: str) -> Environment:
    environment = Environment(
        loader=PackageLoader("catlab.templates", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(_=translator(language), lang=language)
    return environment
