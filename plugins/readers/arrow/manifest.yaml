# Arrow is slow to load, so only a data set of its kind opens it.
format_version: 1
readers:
  - key: arrow
    help: Reads Parquet files, and the Arrow files of save_to_disk, with their images inside.
    suffixes: [.parquet, .arrow, .feather]
if_missing: Parquet and Arrow files need Apache Arrow; add it with `pip install 'editgauge[arrow]'`, or build with it
