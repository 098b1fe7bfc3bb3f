"""A class: what its phones follow, and what they send in."""
