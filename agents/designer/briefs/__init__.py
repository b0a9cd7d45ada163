"""Reading a level brief into targets."""
