"""A document's numbers and passages, as the checks see them."""
