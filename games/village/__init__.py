"""The village: places, things, money, a clock, and people who see only what is before them."""
