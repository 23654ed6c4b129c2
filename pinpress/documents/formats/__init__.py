"""One reader for each format. All give the same tree, in which code that runs is a `code-cell`."""
