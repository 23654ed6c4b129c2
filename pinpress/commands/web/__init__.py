"""Review in the browser: a layer over each previewed page, and the server's side of it."""
