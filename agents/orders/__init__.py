"""Standing orders: what a person writes, read once and then carried out by code."""
