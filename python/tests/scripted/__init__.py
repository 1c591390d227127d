"""For each framework, a model that follows a script and keeps its `prompts` as text."""
