"""Environments as images, and workers as containers.

Nothing is mounted from this machine, so the engine may be on another one.
"""
