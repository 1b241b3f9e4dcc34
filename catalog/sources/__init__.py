"""What the files of each provider leave unsaid: towers, gauges, floats and drifters."""
