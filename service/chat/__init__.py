"""Words in and words out, the same for every channel. Pure: no I/O."""
