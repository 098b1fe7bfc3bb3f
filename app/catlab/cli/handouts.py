"""The commands that make files for students."""

from pathlib import Path

import click

from catlab.cli.terminal import PATH, check_targets, complain
from catlab.i18n import LANGUAGES


@click.command()
@click.option("--out", type=PATH, required=True, metavar="FILE.ipynb", help="A new file.")
@click.option("--lang", type=click.Choice(LANGUAGES), default="en", show_default=True)
@click.option("--solved", is_flag=True, help="Fill in the solutions.")
def notebook(out: Path, lang: str, solved: bool) -> None:
    """Save a Jupyter notebook in which a learner writes the training loop."""
    from catlab.lesson.notebook import assembly  # the other commands start faster without it

    if out.exists():  # it may hold a learner's work
        raise click.UsageError(f"{out} already exists. Give another name, or delete it first.")
    out.write_bytes(assembly.notebook(lang, solved=solved))
    click.echo(f"Saved {out}. Open it in Jupyter, with NumPy, Pillow and Matplotlib installed.")


@click.command()
@click.option("--chapters", metavar="5,6,7", help="Numbers or ranges. The default is all.")
@click.option("--variants", type=int, help="How many students. The default is 30.")
@click.option("--lang", type=click.Choice(LANGUAGES), default="en", show_default=True)
@click.option("--seed", type=int, help="To make an earlier homework again. Random by default.")
@click.option("--moodle", "bank", type=PATH, metavar="F.xml", help="Save a Moodle question bank.")
@click.option("--sheets", type=PATH, metavar="F.html", help="Save sheets to print, and F-key.html.")
def homework(
    chapters: str | None,
    variants: int | None,
    lang: str,
    seed: int | None,
    bank: Path | None,
    sheets: Path | None,
) -> None:
    """Make a variant of the lesson's self-checks for each student."""
    from catlab.lesson.homework import moodle, paper  # the other commands start faster without
    from catlab.lesson.homework.variants import DEFAULT_VARIANTS, make_homework, new_seed

    seed = new_seed() if seed is None else seed
    made = make_homework(chapters, DEFAULT_VARIANTS if variants is None else variants, seed)
    if not (bank or sheets):
        raise click.UsageError("Say what to make: --moodle F.xml, --sheets F.html, or both.")
    check_targets(bank, sheets)
    key = sheets and sheets.with_stem(f"{sheets.stem}-key")
    check_targets(key)
    if bank and bank.resolve() in [path.resolve() for path in (sheets, key) if path]:
        raise click.UsageError(f"The sheets or their key go to {bank}: give --moodle another name.")
    for what, path, write in [
        ("Moodle question bank", bank, moodle.question_bank),
        ("Sheets for students", sheets, paper.sheets),
        ("Key for the teacher", key, paper.key),
    ]:
        if path:
            path.write_bytes(write(made, lang).encode())
            click.echo(f"{what}: {path}")
    listed = ",".join(map(str, made.checks))
    click.echo(f"Variants: {made.variants}; chapters: {listed}; seed: {seed}")
    for line in made.shortages("en"):
        complain(line)
