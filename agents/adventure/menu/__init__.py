"""The commands that are worth trying in a room."""
