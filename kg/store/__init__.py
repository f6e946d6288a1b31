"""Where the graph lives: a folder of generations and kept sources, or an outside server."""
