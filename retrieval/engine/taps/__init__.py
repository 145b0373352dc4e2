"""Matchers for tapped queries."""
