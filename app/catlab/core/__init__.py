"""The maths: NumPy only, no I/O."""
