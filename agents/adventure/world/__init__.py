"""What the agent knows of the story in play."""
