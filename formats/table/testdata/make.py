"""Writes the tables of documents in this folder, as pyarrow and Polars store them. Run it here."""
import datetime
import decimal

import polars
import pyarrow as pa
import pyarrow.parquet

moment = datetime.datetime(2020, 2, 29, 12, 30, 0, 500000, tzinfo=datetime.timezone.utc)
table = pa.table({
    "key": pa.array([7, 8, 9], pa.uint32()),
    "body": pa.array(["Één zin. Nog een.", None, "Klaar."], pa.large_string()),
    "genre": pa.array(["blog", "blog", None]).dictionary_encode(),
    "year": pa.array([-1, None, None], pa.int16()),
    "score": pa.array([0.5, None, None], pa.float32()),
    "good": [True, None, None],
    "day": [moment.date(), None, None],
    "moment": [moment, None, None],
    "price": [decimal.Decimal("-1.50"), None, None],
    "nested": [{"a": [1, None], "b": []}, None, None],
})
pyarrow.parquet.write_table(table, "documents.parquet", row_group_size=2)
pyarrow.parquet.write_table(table, "documents-spark.parquet", flavor="spark", use_compliant_nested_type=False, store_schema=False)
with pa.ipc.new_file("documents.arrow", table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as out:
    out.write_table(table, max_chunksize=2)
polars.from_arrow(table).write_ipc("documents-polars.arrow", compression="zstd")
polars.from_arrow(table).write_ipc_stream("documents-polars.arrows")
