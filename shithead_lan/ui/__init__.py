"""Two faces, full screen and plain lines, over one scene and one set of intents."""
