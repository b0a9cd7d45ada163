"""One module for each command. Each has `run(arguments, settings)`, which returns the status."""
