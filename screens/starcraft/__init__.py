"""The view of a StarCraft match."""
