"""Simulated time: a queue of things that are to happen, in order."""

import heapq
from itertools import count


class Timeline:
    def __init__(self, now=0.0):
        self.now = now
        self._queue = []
        self._order = count()

    def at(self, when, action, *arguments):
        heapq.heappush(self._queue, (when, next(self._order), action, arguments))

    def after(self, seconds, action, *arguments):
        self.at(self.now + seconds, action, *arguments)

    def run_until(self, end=float("inf"), is_there=lambda: False):
        while self._queue and self._queue[0][0] <= end and not is_there():
            self.now, _, action, arguments = heapq.heappop(self._queue)
            action(*arguments)

    def stop(self):
        self._queue.clear()
