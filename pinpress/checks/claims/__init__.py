"""Checks `[text](=expression)`."""
