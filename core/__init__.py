"""What every other package may import: the errors, and the handling of outside text."""
