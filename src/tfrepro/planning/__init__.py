"""Which cells a run consists of, and what each needs. Nothing here touches the machine."""
