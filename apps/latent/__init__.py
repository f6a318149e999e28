"""The rules of the six LatentGUIWorld environments. The hub loads `logic.py`."""
