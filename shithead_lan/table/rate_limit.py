"""A token bucket, to keep anybody from sending too much."""


class TokenBucket:
    def __init__(self, per_second: float, burst: float, now: float) -> None:
        self._per_second = per_second
        self._burst = burst
        self._left = burst
        self._at = now

    def grant(self, amount: float) -> None:
        self._left += amount

    def spend(self, now: float, amount: float = 1) -> bool:
        """False, and nothing is spent, if there is not enough left."""
        if self._left < self._burst:
            self._left = min(self._burst, self._left + (now - self._at) * self._per_second)
        self._at = now
        if self._left < amount:
            return False
        self._left -= amount
        return True
