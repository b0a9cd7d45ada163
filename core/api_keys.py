"""The environment variables that hold API keys. No program that Kibitz plays may inherit them."""

SERVER_KEY, OLLAMA_KEY = KEYS = "KIBITZ_API_KEY", "OLLAMA_API_KEY"
