"""The map that the adventure agent has made: where rooms lie, and how they are drawn."""
