"""What a build would know of a draft. Nothing is written."""

import sqlite3

from kg.derive.origins.tracing import is_claimed_by
from kg.derive.papers import work_of
from kg.graph import Graph
from kg.lexicon.methods import parse
from kg.mapping import statements
from kg.mapping.facts import Listing, PaperText
from kg.readers.article.baselines import BaselineSources
from kg.readers.drafts import Draft
from kg.records import Result
from kg.store.facts import Overlay
from kg.store.ledger import Ledger, file_key
from kg.vocab import KG


class DraftFacts:
    """`selves` are the draft's paper, and any that its file was built as under another title."""

    def __init__(self, graph: Graph, ledger: sqlite3.Connection, draft: Draft) -> None:
        self.file, source, document, _ = draft
        parts = statements.mapped(source, statements.content_hash(source), document)
        filed = {
            fact for _, made in parts for fact in made if isinstance(fact[1], Listing | PaperText)
        }
        self.facts = Overlay(ledger, filed)
        self.sources = BaselineSources(document)
        own = document.papers[0] if source.kind == "paper" else None
        self.paper = work_of(self.facts, own.iri).paper if own else None
        built = Ledger(ledger).by_key(file_key(self.file.resolved))
        about = graph.ask("describe", node=statements.source_iri(built.hash)) if built else ()
        self.selves = {row["value"] for row in about if row["property"] == f"{KG}textOf"}
        self.selves |= {self.paper} - {None}

    def is_own(self, result: Result) -> bool:
        """A published paper's methods may already be known to the graph."""
        stems = {stem.key for stem in parse(result.method).stems}
        # A row that only reads as the draft's own is still checked.
        if result.is_own and not result.own_reason:
            return True
        return not result.cites and is_claimed_by(self.facts, self.paper, stems)
