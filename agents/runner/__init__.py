"""The turn loop and its controls."""
