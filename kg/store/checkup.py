"""Looking through a whole store for damage, which other commands notice only where they read."""

from kg.errors import InputError, StoreError
from kg.store.folder import Folder
from kg.store.head import reading
from kg.store.ledger import Ledger


def check_the_ledger(folder: Folder) -> None:
    damaged = []
    with reading(folder) as connection:
        (ledger := Ledger(connection)).check()
        for entry in ledger.entries():
            try:
                ledger.kept(entry)
            except InputError:
                damaged.append(entry.shown)
    if damaged:
        raise StoreError(
            f"The copy that {folder.shown} keeps of these sources is damaged: "
            f"{', '.join(damaged)}. Build each of them again to repair it, or remove it."
        )
