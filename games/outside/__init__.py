"""Games that are other programs: in a pseudo-terminal, or in a window."""
