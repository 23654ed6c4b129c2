"""Renders each post, and lays out the pages around the posts."""
