"""Plain functions from a graph to an answer. The templates ask; these bind, rank and count."""
