"""The full screen: pages that paint on a canvas, and the Textual app that shows them."""
