"""One input from start to end: it reads and changes records, and says what to send. No I/O."""
