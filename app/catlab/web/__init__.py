"""The HTTP surface: pages, the JSON API and event streams."""
