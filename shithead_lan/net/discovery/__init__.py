"""Finding tables and keys with mDNS ("Discovery" in protocol/link.md).

An advert can be forged, so it gives only a `Candidate`: a place to call. `Mdns` owns this peer's
advert and the candidates heard, and runs zeroconf on a thread, with a `Responder` for each
interface. `TableBrowser` calls each candidate and lists those that answer. `lookup` turns what
follows `join` into endpoints.
"""
