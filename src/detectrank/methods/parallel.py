"""Work on large arrays in threads: NumPy lets go of the interpreter while it sorts and searches."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from os import cpu_count
from typing import TypeVar

from detectrank.model.events import Events, EventStream

T = TypeVar("T")
R = TypeVar("R")

WORTH_A_THREAD = 200_000  # rows
_MOST_AT_ONCE = 4  # of items that each take much memory


def each(work: Callable[[T], R], items: Sequence[T], rows: int) -> list[R]:
    """Return the work done on each item, side by side if there are enough `rows` in all."""
    if rows < WORTH_A_THREAD or len(items) < 2:
        return [work(item) for item in items]
    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(work, items))


def each_in_turn(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Yield the work done on each item, in order, with only a few of them under way at once."""
    threads = min(cpu_count() or 1, _MOST_AT_ONCE)
    with ThreadPoolExecutor(threads) as pool:
        started: deque[Future[R]] = deque()
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) > threads:
                yield started.popleft().result()
        yield from (each.result() for each in started)


def over_parts(
    work: Callable[[Events], R], events: EventStream, detectors: Collection[str] = ()
) -> Iterable[R]:
    """Return the work done on each part of the events, which has these detectors' scores."""
    if isinstance(events, Events):
        return [work(events)]
    return each_in_turn(work, events.parts(detectors))
