"""A user's own pictures, from files to a dataset."""
