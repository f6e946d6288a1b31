"""Making the graph afresh from the kept sources, after an upgrade or damage."""

import os
import shutil
import sqlite3
import tempfile
import weakref
from collections.abc import Callable
from contextlib import closing

from kg.errors import StoreError, UnwritableError
from kg.store.folder import Folder
from kg.store.head import reading
from kg.store.transaction import transaction
from kg.store.workers import Workers
from kg.watcher import Watcher


def rebuild(
    folder: Folder,
    watcher: Watcher,
    on_wait: Callable[[], None] | None,
    workers: Workers | None = None,
) -> None:
    """A transaction notices for itself that the graph is stale, so one of many callers does it."""
    with transaction(folder, on_wait, watcher, workers):
        pass


def readable(folder: Folder, watcher: Watcher) -> Folder:
    """The store, rebuilt. If it cannot be written, a rebuilt copy that lasts while it is held."""
    try:
        rebuild(folder, watcher, lambda: watcher.tell("Another build holds this store. Waiting."))
    except UnwritableError:
        watcher.tell(f"{folder.shown} cannot be written, so a temporary copy answers instead.")
    else:
        return folder
    copy = Folder(tempfile.mkdtemp(prefix="kg-store-"))
    weakref.finalize(copy, shutil.rmtree, copy.path, ignore_errors=True)
    try:
        copy.mark()
        os.mkdir(copy.graphs)
        with reading(folder) as ledger, closing(sqlite3.connect(copy.ledger)) as target:
            ledger.backup(target)
        if os.path.isdir(folder.readings):
            shutil.copytree(folder.readings, copy.readings)
    except OSError as error:
        raise StoreError(f"There is no room to rebuild {folder.shown}: {error}.") from error
    rebuild(copy, watcher, None)
    return copy
