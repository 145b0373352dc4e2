"""The file that marks a folder as one of our exports, and as a finished one."""

MANIFEST = "manifest.json"
CHECKSUMS = "checksums.sha256"
GENERATOR = "qbtserver"
