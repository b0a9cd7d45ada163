"""The editing tools: manual edits, generators, repair, and the local search."""
