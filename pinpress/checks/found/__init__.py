"""What holds for files of results that pinpress found, and nobody named."""
