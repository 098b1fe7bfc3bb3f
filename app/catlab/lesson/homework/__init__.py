"""Homework: a variant of the self-checks for each student, for Moodle and for paper."""
