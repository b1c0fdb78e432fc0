"""The live view: a recording, watched and steered in the terminal."""
