"""What benches have measured, and the screens that show it."""
