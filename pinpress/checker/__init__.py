"""Brings a document, its results and its snapshot together, for a site or for none."""
