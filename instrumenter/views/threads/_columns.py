"""The columns that the views of threads share."""

from instrumenter.views.view import Column

METER_COLUMNS = (
    Column("blocked_count", "count", "blocks", spare=5),
    Column("blocked_ns", "time", "blocked", spare=1),
    Column("waited_count", "count", "waits", spare=4),
    Column("waited_ns", "time", "waited", spare=2),
    Column("allocated_bytes", "bytes", "allocated", spare=3),
)
