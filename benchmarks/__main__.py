"""Runs the benchmarks of docs/overhead.md in turn. It takes over an hour, on an idle machine."""

from benchmarks import accuracy, call_cost, overhead, startup

overhead.main(["--lengths", "long"])
overhead.main(["--lengths", "short", "--rounds", "3"])
call_cost.main()
accuracy.main([])
startup.main()
