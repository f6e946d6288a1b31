"""Machine-learning leaderboards as an RDF knowledge graph. Only the names below are public."""

from kg.api import KnowledgeGraph
from kg.errors import KgError
from kg.reports import BuildReport
from kg.rows import Rows
from kg.version import VERSION

__version__ = VERSION
__all__ = ["BuildReport", "KgError", "KnowledgeGraph", "Rows"]
