"""Timings, each beside its baseline from the same run. `make bench` prints them."""
