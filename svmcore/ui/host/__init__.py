"""What all visitors share: the server's memory, cores and queue."""
