"""Finds the ways to get a number from the facts, and says which is clearly meant."""
