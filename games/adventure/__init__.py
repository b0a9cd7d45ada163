"""Z-machine text adventures, played through Jericho."""
