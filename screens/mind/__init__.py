"""The Mind pane: episodes, facts, skills and working memory."""
