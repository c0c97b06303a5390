"""The paper and its manual as a static site, made by Sphinx."""
