"""Reading each turn for what it says of the map, the things and the commands."""
