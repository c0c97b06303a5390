"""Run notebooks, and save what they show."""
