"""The one way in for a task, whoever sends it: `validation` checks it, `storing` keeps it."""
