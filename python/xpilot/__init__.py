"""XPilot as environments for learning."""

from xpilot._native import VERSION as __version__

__all__ = ["__version__"]
