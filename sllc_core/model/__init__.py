"""The saved model: its file, its predictions and their explanations."""
