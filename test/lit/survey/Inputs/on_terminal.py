"""Runs a command on a terminal, and prints what appears there with each redrawn line on its own."""
import os
import pty
import sys

shown = bytearray()


def read(descriptor: int) -> bytes:
    chunk = os.read(descriptor, 4096)
    shown.extend(chunk)
    return chunk and b" "


os.environ["TERM"] = "xterm"
pty.spawn(sys.argv[1:], read)
print(shown.decode().replace("\r\033[K", "\n<erase>"))
