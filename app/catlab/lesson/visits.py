"""What the lab says to someone who comes by a chapter's link. The link's `from` is the key."""

from dataclasses import dataclass

from catlab.i18n import N_


@dataclass(frozen=True)
class Visit:
    chapter: int
    look: str  # true on every built-in dataset, at the link's `step`


VISITS = {
