"""The graph of papers and methods in networkx: views, measures and pictures."""
