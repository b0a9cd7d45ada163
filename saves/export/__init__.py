"""A branch as a file to share: Markdown, JSON lines or one HTML page."""
