"""The data folder's formats: each is the statements that make it from the one before.

A format covers the tables, the dataset files and the layout of a learner's state in `run_parts`.
A released one never changes. All SQL in catlab keeps to what SQLite 3.20 knows.
"""

FORMAT_1 = [
    """CREATE TABLE datasets (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        negative TEXT NOT NULL,
        positive TEXT NOT NULL,
        m_train INTEGER NOT NULL,
        labels BLOB NOT NULL,
        created REAL NOT NULL
    )""",
    """CREATE TABLE runs (
        id TEXT PRIMARY KEY,
        dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE,
        name TEXT NOT NULL,
        recipe TEXT NOT NULL,
        initial BLOB,
        created REAL NOT NULL,
        steps INTEGER NOT NULL,
        alphas TEXT NOT NULL,
        reached INTEGER NOT NULL,
        cost REAL NOT NULL,
        overflowed INTEGER NOT NULL
    )""",
    """CREATE TABLE run_parts (
        run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
        first_step INTEGER NOT NULL,
        arrays BLOB NOT NULL,
        PRIMARY KEY (run, first_step)
    )""",
    """CREATE TABLE rooms (code TEXT PRIMARY KEY, state TEXT NOT NULL)""",
    """CREATE TABLE wall (
        id TEXT PRIMARY KEY,
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        negative TEXT NOT NULL,
        positive TEXT NOT NULL,
        label INTEGER NOT NULL,
        pixels BLOB NOT NULL
    )""",
    """CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL)""",
]

FORMAT_2 = [
    "ALTER TABLE runs ADD COLUMN shown INTEGER NOT NULL DEFAULT 0",
    "UPDATE runs SET shown = reached",
    "ALTER TABLE runs ADD COLUMN set_aside TEXT",
    "ALTER TABLE wall ADD COLUMN features BLOB",
    "ALTER TABLE runs ADD COLUMN model TEXT NOT NULL DEFAULT 'neuron'",
    # A row from format 1 has no checksum until it is next saved.
    "ALTER TABLE runs ADD COLUMN checksum INTEGER",
    "ALTER TABLE rooms ADD COLUMN checksum INTEGER",
    "ALTER TABLE wall ADD COLUMN checksum INTEGER",
    # Dataset files that are being added or deleted: the only ones that a sweep may remove.
    "CREATE TABLE loose_files (dataset TEXT PRIMARY KEY, since REAL NOT NULL)",
    # `history` is NULL once a later copy has taken this one's place.
    """CREATE TABLE working_copies (
        dataset TEXT PRIMARY KEY REFERENCES datasets ON DELETE CASCADE,
        original TEXT NOT NULL,
        history TEXT
    )""",
]

MIGRATIONS = [FORMAT_1, FORMAT_2]
FORMAT = len(MIGRATIONS)
