"""The level workshop on the screen."""
