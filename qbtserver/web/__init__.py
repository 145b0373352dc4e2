"""What every request passes through: headers, compression, error pages and logging."""
