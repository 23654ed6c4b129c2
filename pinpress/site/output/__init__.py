"""Puts the built site together, checks it as a whole and writes it."""
