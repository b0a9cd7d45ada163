"""The agent that designs levels."""
