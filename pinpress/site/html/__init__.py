"""A post's body as HTML."""
