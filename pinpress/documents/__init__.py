"""Files become documents. Each format has one reader, and can take an edit back."""
