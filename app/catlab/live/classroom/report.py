"""Who answered what in one class."""

import asyncio
import copy
import itertools
import unicodedata
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from catlab.errors import ConflictError, DamagedError, InputError, NotFoundError, StorageError
from catlab.live.classroom.poll import Given, Poll
from catlab.store.damage import decoding
from catlab.store.home import Home
from catlab.store.names import normal_name
from catlab.store.reports import ReportFile

MAX_NICKNAME = 30
JOINERS = "\u200c\u200d"  # Persian and emoji need these two of the invisible characters


@dataclass
class Student:
    number: int  # stands for the device, whose cookie is a secret
    name: str = ""
    removed: bool = False  # the teacher took the last name away


def clean_nickname(text: str) -> str:
    """Without the invisible characters, some of which would turn the text around them."""
    name = normal_name(
        "".join(
            letter
            for letter in normal_name(text)
            if letter in JOINERS or unicodedata.category(letter) not in ("Cc", "Cf", "Cs")
        )
    ).strip(JOINERS + " ")
    if len(name) > MAX_NICKNAME:
        raise InputError("A nickname has at most {most} characters.", most=MAX_NICKNAME)
    return name


class Report:
    """Changes are made in memory, and `save` stores them."""

    def __init__(self, code: str) -> None:
        self._code = code
        self.students: dict[str, Student] = {}  # by device
        self.polls: dict[str, Poll] = {}  # in the order asked
        self.version = 0
        self._saved_version = 0
        self._unsaved: dict[str, Any] = {}
        self._saving = asyncio.Lock()
        self._ended = False

    def _note(self, key: str, value: object) -> None:
        self._unsaved[key] = value
        self.version += 1

    def _student(self, device: str) -> Student:
        if device not in self.students:
            self._set(device, Student(len(self.students) + 1))
        return self.students[device]

    def _set(self, device: str, student: Student) -> None:
        self.students[device] = student
        self._note(f"student {device}", asdict(student))

    def name(self, device: str, text: str) -> None:
        """A nickname that is taken gets a number, and an empty one is none."""
        wanted, student = clean_nickname(text), self._student(device)
        taken = {one.name.casefold() for one in self.students.values() if one is not student}
        names = itertools.chain([wanted], (f"{wanted} ({i})" for i in itertools.count(2)))
        name = wanted and next(name for name in names if name.casefold() not in taken)
        self._set(device, Student(student.number, name))

    def remove_name(self, number: int) -> None:
        for device, student in self.students.items():
            if student.number == number:
                return self._set(device, Student(number, removed=True))
        raise NotFoundError("This class has no such student.")

    def record(self, poll: Poll) -> None:
        """A new question, or a change to one."""
        self.polls[poll.id] = poll
        kept = {k: v for k, v in vars(poll).items() if k not in ("answers", "subject", "sources")}
        self._note(f"poll {poll.id}", {**copy.deepcopy(kept), "sources": sorted(poll.sources)})

    def answer(self, poll: Poll, device: str, given: Given) -> None:
        """A second answer replaces the first."""
        if poll.revealed:
            raise ConflictError("The teacher has already revealed the answer.")
        self._student(device)
        poll.answers[device] = given
        self._note(f"answer {poll.id} {device}", asdict(given))

    def answered(self) -> list[Poll]:
        return [poll for poll in self.polls.values() if poll.answers]

    async def save(self, home: Home) -> None:
        """All who come while one write is under way share the next, so a crowd costs a few."""
        wanted = self.version
        async with self._saving:
            if self._saved_version >= wanted or self._ended:
                return
            batch, self._unsaved, version = self._unsaved, {}, self.version
            try:
                await asyncio.to_thread(ReportFile(home.folder, self._code).write, batch)
                self._saved_version = version
            except StorageError:  # a full disk must not stop the lesson; the next save tries again
                self._unsaved = batch | self._unsaved
                home.notices.add(
                    StorageError(
                        "The class’s answers could not be saved: is the disk full? "
                        "Download the report before you stop catlab."
                    )
                )

    def load(self, home: Home) -> None:
        file = ReportFile(home.folder, self._code)
        try:
            with decoding():
                self._take(file.read())
        except DamagedError:
            self.students, self.polls = {}, {}
            home.notices.add(
                DamagedError(
                    "The report of class {code} was damaged on disk, and is lost.", code=self._code
                )
            )
            with suppress(OSError):
                file.erase()

    def _take(self, saved: dict[str, Any]) -> None:
        rows = [(key.split(" ", 2), value) for key, value in saved.items()]
        polls = [Poll(**value) for key, value in rows if key[0] == "poll"]
        for poll in sorted(polls, key=lambda poll: poll.time):
            poll.sources = set(poll.sources)
            self.polls[poll.id] = poll
        for key, value in rows:
            if key[0] == "student":
                self.students[key[1]] = Student(**value)
            elif key[0] == "answer":
                self.polls[key[1]].answers[key[2]] = Given(**value)

    async def end(self) -> None:
        """After this no write can bring the erased file back."""
        async with self._saving:
            self._ended = True
            self.students, self.polls, self._unsaved = {}, {}, {}
