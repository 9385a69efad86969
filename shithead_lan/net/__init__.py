"""Authenticated lines between keys on a LAN. It knows nothing of games.

`Mesh` is the way in. It owns the listening socket, the links and this peer's advert. Lines and
the keys to reach go in; lines, and news of links made and lost, come out.

    mesh, diagnostics   keeping a link to each key; what `shithead-lan doctor` checks
    discovery/          finding tables and keys with mDNS
    transport/          one TCP connection, from dialling to an authenticated link
    nearby              which callers and interfaces count as being in the room
    addresses           this machine's addresses, and those that people type

It implements protocol/link.md.
"""
