"""What only the console keeps."""

from qbtserver.console.models.audit import AuditEntry

__all__ = ["AuditEntry"]
