"""Picture files: reading them, and making them from arrays."""
