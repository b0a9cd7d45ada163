"""The practice arena: a small Protoss mirror match behind the s2client protocol."""
