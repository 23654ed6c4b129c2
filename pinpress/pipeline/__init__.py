"""The one place that knows the order of the stages: read, run, check, render, publish."""
