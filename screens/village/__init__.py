"""The village on the screen."""
