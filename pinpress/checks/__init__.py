"""Stage three: pure functions from a post, its results and its snapshot to a verdict."""
