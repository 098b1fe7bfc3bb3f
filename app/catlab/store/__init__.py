"""What is kept under CATLAB_HOME: SQLite and array files."""
