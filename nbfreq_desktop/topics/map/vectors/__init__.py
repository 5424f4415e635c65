"""Turning rows, texts, traces and pictures into vectors."""
