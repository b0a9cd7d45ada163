"""The scout: a search on copies of a story, in processes that each hold an interpreter."""
