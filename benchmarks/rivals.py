"""What kg is timed beside. Each imports only what it needs: python rivals.py NAME ARGUMENT..."""

import sys


def floor(triples, folder):
    """The engine alone, given finished N-Triples."""
    from pyoxigraph import RdfFormat, Store

    store = Store(folder)
    store.bulk_load(path=triples, format=RdfFormat.N_TRIPLES)
    store.optimize()


def one_question(generation):
    import click
    from pyoxigraph import Store

    click.echo(bool(Store.read_only(generation).query("ASK { ?s a ?type }")))


def rdflib_turtle(pickled, target):
    """The triples come as ready strings, so this side is spared the reading of pages."""
    import pickle

    from rdflib import Graph, Literal, URIRef

    graph = Graph()
    with open(pickled, "rb") as stream:
        for subject, predicate, value, datatype in pickle.load(stream):
            term = URIRef(value) if datatype is None else Literal(value, datatype=datatype or None)
            graph.add((URIRef(subject), URIRef(predicate), term))
    graph.serialize(target, format="turtle")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
