"""Stores a post's results beside it, so that it builds without running its code."""
