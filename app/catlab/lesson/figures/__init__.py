"""Live figures: each writes the reader's numbers, worked through by `core`, on a sheet."""
