"""Short hashes that identify scripts, locks and cached files."""

import hashlib


def digest(*parts: str) -> str:
    """A short, stable name for some text."""
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:16]
