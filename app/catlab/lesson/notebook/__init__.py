"""“Write it yourself”: a Jupyter notebook in which the learner writes the loop."""
