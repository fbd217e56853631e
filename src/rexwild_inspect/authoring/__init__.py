"""The stages that turn a photograph into questions."""
