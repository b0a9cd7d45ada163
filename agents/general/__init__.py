"""The agent for games that Kibitz knows nothing of: a package's, a program, a window."""
