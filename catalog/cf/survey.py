"""Inspect the files of a dataset, opening only those that are not known as they now are."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePath

from strandline.catalog.cf.file import Inspector
from strandline.catalog.entries.entry import Entry
from strandline.catalog.entries.files import FileStat, Snapshot
from strandline.catalog.io.file_names import TABLE_SUFFIXES
from strandline.catalog.io.remote import is_url
from strandline.catalog.records import FileRecord
from strandline.catalog.sources.station_list import looks_like_station_list


def is_table(path: str) -> bool:
    return path.lower().endswith(TABLE_SUFFIXES)


class Survey:
    def __init__(
        self, entry: Entry, snapshot: Snapshot, inspector: Inspector, known: Sequence[FileRecord]
    ) -> None:
        self._entry, self._inspector = entry, inspector
        self._known = {(record.stat, *record.relatives): record for record in known}
        self._has_arrays = not all(is_table(stat.path) for stat in snapshot.files)
        self.station_lists: list[str] = []
        self.left_out = {
            PurePath(path).name: f"a restart file, by its name ({len(snapshot.restarts)} in all). "
            "Give its path to include it."
            for path in snapshot.restarts[:1]
        }
        # The first file goes alone, and fills the caches that the rest share.
        found = [self._record(snapshot.files[0])]
        with ThreadPoolExecutor(8 if is_url(entry.sources[0]) else 2) as threads:
            try:
                found += threads.map(self._record, snapshot.files[1:])
            finally:
                threads.shutdown(cancel_futures=True)
        self.records = [record for record in found if record]
        families = defaultdict(list)
        for record in self.records:
            families[record.family].append(record.stat)
        self.records += [
            self._known.get(tuple(stats)) or inspector.inspect_family(stats)
            for family, stats in families.items()
            if family and stats[1:]
        ]

    def _record(self, stat: FileStat) -> FileRecord | None:
        if (stat,) in self._known:
            return self._known[stat,]
        if stat.path == self._entry.options.stations or looks_like_station_list(stat.path):
            self.station_lists.append(stat.path)
        elif self._has_arrays and is_table(stat.path) and stat.path not in self._entry.sources:
            # Text that lies beside arrays is a log or a note, unless the user has named it.
            self.left_out[PurePath(stat.path).name] = "a table among other files. Ingest it apart."
        else:
            return self._inspector.inspect(stat)
        return None
