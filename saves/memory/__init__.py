"""memory.md: its text, its versions, and keeping its files in step with their editors."""
