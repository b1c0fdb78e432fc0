"""What garbage collection did."""
