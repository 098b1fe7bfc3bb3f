"""The datasets that come with catlab."""
