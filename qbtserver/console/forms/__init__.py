"""What experimenters type and upload, checked."""
