"""Stage one: files become settings, posts and snapshots."""
