"""Finds what has changed in the results, and which passages the author has to reread."""
