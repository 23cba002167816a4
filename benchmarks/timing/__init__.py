"""Every feature through each interface that offers it, on inputs of three sizes."""
