"""What happens now: runs on a clock, their viewers, and rooms."""
