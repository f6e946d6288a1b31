"""The SPARQL endpoint, the JSON routes and the explorer. All graph work is done in workers."""
