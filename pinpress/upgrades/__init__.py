"""Gives a snapshot of an earlier format the form of today's, as it is read."""
