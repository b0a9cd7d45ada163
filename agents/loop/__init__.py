"""The decision loop that every agent runs, and the prompts that it builds."""
