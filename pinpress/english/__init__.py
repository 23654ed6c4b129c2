"""All that the checks know of English: stems, sentences, bounds, and the words that hint."""
