"""Makes posts of documents: their addresses, dates, links, scripts and titles."""
