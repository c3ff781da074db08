"""The front context: it takes one input, consults and changes records, and says what to send. No I/O."""
