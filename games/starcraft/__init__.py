"""StarCraft II, on the real client or on the practice arena."""
