"""The editing tools: by hand, generators, mending, and the local search."""
