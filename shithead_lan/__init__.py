"""The card game Shithead on a LAN, with no server."""
