"""What people tapped: songs and their ground truth, participants, tasks and studies."""
