"""The code that shares a process with a script."""
