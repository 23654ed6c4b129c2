"""Pure functions from a document, its facts and its snapshot to a verdict."""
