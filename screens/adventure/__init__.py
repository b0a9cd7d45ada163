"""How a text adventure is shown."""
