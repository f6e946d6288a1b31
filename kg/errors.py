"""Every failure that a user can cause or mend. A message names the place, cause and way out."""

from importlib import import_module


class KgError(Exception):
    """The root of every error that sotakg raises on purpose."""


class InputError(KgError):
    """A file cannot be read. Readers know the line; whoever opened the file adds its name."""

    def __init__(self, cause: str, line: int | None = None, file: str | None = None) -> None:
        super().__init__(cause)
        self.line = line
        self.file = file


class StoreError(KgError):
    """The store is missing, foreign, too new, damaged or cannot be written."""


class UnwritableError(StoreError):
    """The store's disk is read-only or full."""


class StaleGraphError(StoreError):
    """The graph is damaged, or another release made it. The kept sources can make it again."""


class LostLedgerError(StoreError):
    """The kept sources are gone, and only the graph is left."""


class QueryError(KgError):
    """A query or its parameters are wrong."""


class SparqlSyntaxError(QueryError):
    """A query cannot be parsed."""


class FailedQueryError(QueryError):
    """A query is valid, but the engine could not run it."""


class NotFoundError(QueryError):
    """Nothing bears the name that was asked for."""


class RemoteError(KgError):
    """Another server failed, refused, or gave less than a whole answer."""


def require(extra: str, *modules: str) -> None:
    """Name the extra to install if one of its modules is missing."""
    for module in modules:
        try:
            import_module(module)
        except ImportError as error:
            raise KgError(
                f'This needs {module}, from the "{extra}" extra. Install sotakg[{extra}] or '
                f"sotakg[all]; in a checkout: pip install '.[{extra}]'"
            ) from error
