"""The commanders of a StarCraft match."""
