"""Compares before with after: what has become of each number, and of each passage."""
