"""Finds the files of results that a document is about, where none are named for it."""
