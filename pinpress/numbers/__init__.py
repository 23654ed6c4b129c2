"""Numbers as they are written: reading one, and whether a value agrees with it."""
