"""Turning saves into lessons for a model. Nothing here needs torch."""
