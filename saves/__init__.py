"""What is stored: the timeline, the memory file and the files that users write."""
