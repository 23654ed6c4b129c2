"""Scripts become results, from the cache or from a process of their own."""
