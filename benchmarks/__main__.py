"""Measures docs/internals/overhead.md on an idle machine: in over an hour, or five minutes."""

import argparse

from benchmarks import accuracy, call_cost, overhead, service, startup, survivors, times, wide

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--quick", action="store_true", help="the five-minute form")
if parser.parse_args().quick:
    tools = ["adaptive", "few classes", "sample", "JaCoCo"]
    programs = ["rhino", "h2", "server"]
    overhead.main(
        ["--lengths", "long", "--rounds", "1", "--tools", *tools, "--programs", *programs]
    )
    wide.main(rounds=5)
    times.main([])
else:
    overhead.main(["--lengths", "long"])
    overhead.main(["--lengths", "short", "--rounds", "3"])
    service.main([])
    survivors.main(["--long"])
    wide.main()
    call_cost.main()
    times.main([])
    accuracy.main([])
startup.main([])
