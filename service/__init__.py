"""The chat service: tables, what players are told, the store and the channels."""
