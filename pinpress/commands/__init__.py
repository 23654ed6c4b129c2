"""What an author calls: the command line, its commands, and the pytest plugin."""
