"""Level files: plain grids, Sokoban's formats, and pictures."""
