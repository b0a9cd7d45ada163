"""What the model is told, and what it adds: plans, advice and commands of its own."""
