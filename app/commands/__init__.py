"""Each command is a function, `run_NAME(arguments, settings)`, which may return a status."""
