"""`kibitz bench`: many runs, played side by side, and what they scored."""
