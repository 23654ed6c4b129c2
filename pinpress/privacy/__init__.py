"""Knows what is private in a text: credentials, and the names of folders."""
