"""A site's settings: what they are, and how `site.toml` is read."""
