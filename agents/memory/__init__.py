"""What an agent remembers: the history window and its changes to memory.md."""
