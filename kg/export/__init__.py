"""The graph as RDF files. Every step works on lines of N-Triples, in bounded memory."""
