"""Reads the prose around numbers: sentences, bounds, exemptions and words that judge."""
