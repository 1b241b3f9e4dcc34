import base64
import json
import zlib
from datetime import datetime

import pyarrow as pa

from strandline.reports.page.packing import Blobs


def packed_and_read(*tables):
    blobs = Blobs()
    packed = [blobs.pack(pa.table(table)) for table in tables]
    blobs.flush()
    stored = {id: json.loads(zlib.decompress(base64.b64decode(b))) for id, b in blobs.by_id.items()}
    read = [
        {name: values[one["start"] : one["end"]] for name, values in stored[one["table"]]}
        for one in packed
    ]
    return read, len(stored)


def test_numbers_are_packed_as_json_with_null_for_the_undefined():
    values = [0.123456789, -2.0, 2.5e-7, 0.0, None, float("nan"), float("inf")]
    expected = [0.12346, -2, 2.5e-7, 0, None, None, None]
    assert packed_and_read({"value": values})[0] == [{"value": expected}]
    assert packed_and_read({"value": pa.array([], pa.float64())})[0] == [{"value": []}]


def test_tables_that_share_a_blob_keep_the_digits_of_their_own_range():
    narrow, empty, wide = [288.123456, 288.223459], pa.array([], pa.float64()), [0.0, 288.123456]
    read, count = packed_and_read({"value": narrow}, {"value": empty}, {"value": wide})
    assert [own["value"] for own in read] == [[288.12346, 288.22346], [], [0, 288.12]]
    assert count == 1


def test_text_times_and_counts_come_back_as_they_were():
    table = {"name": ['a "b"\n', None, "é"], "n": [2**40, 0, None], "alone": [True, None, False]}
    table |= {"nothing": [None] * 3}
    days = {
        "time": [datetime(1970, 1, 2), None],
        "model": pa.array(["a", None]).dictionary_encode(),
    }
    read, _ = packed_and_read(table, days)
    assert read == [table, {"time": [86_400_000, None], "model": ["a", None]}]
