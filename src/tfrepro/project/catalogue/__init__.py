"""The repros: reading scripts and their metadata without running them."""
