"""Sends the store a fixed mix of requests, and prints each route's latency as clients see it."""

import argparse
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path


def requests_of(number: int, invoices: bool) -> Iterator[tuple[str, str, int]]:
    """One round: a method, a route and the id to put in it."""
    yield "GET", "/customers/{}/orders", 1 + number % 20
    yield "GET", "/orders/{}/total", 1 + number % 200
    if invoices and number % 10 == 0:
        yield "POST", "/orders/{}/invoice", 1 + number % 200


def drive(port: int, rounds: int, clients: int, invoices: bool = True) -> dict[str, list[float]]:
    """The seconds that each request took, by route."""

    def client(first: int) -> list[tuple[str, float]]:
        connection, times = HTTPConnection("127.0.0.1", port), []
        for number in range(first, rounds, clients):
            for method, route, key in requests_of(number, invoices):
                start = time.perf_counter()
                connection.request(method, route.format(key))
                response = connection.getresponse()
                response.read()
                times.append((f"{method} {route}", time.perf_counter() - start))
                if response.status != 200:
                    raise SystemExit(f"{method} {route.format(key)} answered {response.status}")
        connection.close()
        return times

    by_route = defaultdict(list)
    with ThreadPoolExecutor(clients) as pool:
        for times in pool.map(client, range(clients)):
            for route, seconds in times:
                by_route[route].append(seconds)
    return by_route


def port_in(log: Path) -> int:
    """Waits for the store to start."""
    deadline = time.monotonic() + 200
    while not (found := log.exists() and re.search(r"Listening on port (\d+)\n", log.read_text())):
        if time.monotonic() > deadline:
            raise SystemExit(f"The store has not started. {log} may say why.")
        time.sleep(0.1)
    return int(found[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="the store's output, which names its port")
    parser.add_argument("--rounds", type=int, default=500)
    parser.add_argument("--clients", type=int, default=4)
    parser.add_argument("--no-invoices", action="store_true", help="leave out the slow job")
    given = parser.parse_args()
    by_route = drive(port_in(given.log), given.rounds, given.clients, not given.no_invoices)
    for route, times in sorted(by_route.items()):
        median, slowest = 1000 * statistics.median(times), 1000 * max(times)
        print(f"{route:28} {len(times):6} requests, median {median:.1f} ms, max {slowest:.1f} ms")


if __name__ == "__main__":
    main()
