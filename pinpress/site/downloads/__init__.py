"""What readers can download: a post's zip, its notebook and its data."""
