"""A Model Context Protocol server, through which an assistant asks the graph."""
