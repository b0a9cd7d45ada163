"""The arena's scripted opponent. It is frozen: a change would outdate every stored result."""
