"""The only code that writes the author's files."""
