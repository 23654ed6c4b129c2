"""Gathers what a document is checked against, with a site or without: results, and a past."""
