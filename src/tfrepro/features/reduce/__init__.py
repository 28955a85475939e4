"""Reducing a failing script, and drafting a repro from one."""
