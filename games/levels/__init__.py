"""The level workshop: six domains with their solvers, the editing tools, and level files."""
