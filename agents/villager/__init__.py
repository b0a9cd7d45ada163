"""The characters of the village, and the agent that plays them all."""
