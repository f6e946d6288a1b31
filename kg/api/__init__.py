"""KnowledgeGraph, with a file for each of its jobs.

A method imports what it needs when it is called, so that a quick question starts quickly.
"""

from kg.api.analysing import Analysing
from kg.api.asking import Asking
from kg.api.publishing import Publishing
from kg.api.reviewing import Reviewing
from kg.api.writing import Writing


class KnowledgeGraph(Writing, Reviewing, Asking, Publishing, Analysing):
    """A store on disk, or with `endpoint` a graph on an outside SPARQL server.

    `store` defaults to $KG_STORE, then ./kg-store. Nothing is opened until it is needed, and each
    call sees the latest build. Every failure that a caller can mend is a `KgError`.
    """
