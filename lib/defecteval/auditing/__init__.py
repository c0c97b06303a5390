"""An audit of predictions: its numbers, its verdict and its page."""
