"""Runs on a clock: their commands, their frames and their saving."""
