"""What is known of English and of the genre. Nothing here has a state."""
