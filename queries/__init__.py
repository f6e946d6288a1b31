"""SPARQL templates, one question a file."""
