"""The lesson: its chapters, the worked examples behind its figures, and its self-checks."""
