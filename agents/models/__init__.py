"""Talking to Ollama: requests, replies, the context budget and errors."""
