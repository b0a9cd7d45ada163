"""Getting Ollama, a model and story files onto this machine."""
