"""The `.pins` file: reading it, writing it, and comparing output with it."""
