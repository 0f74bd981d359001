"""Runs a command on a terminal, and prints what it draws with each redrawn line on its own."""
import os
import pty
import sys

drawn = bytearray()


def keep(terminal: int) -> bytes:
    data = os.read(terminal, 4096)
    drawn.extend(data)
    return data


if __name__ == "__main__":
    child, terminal = pty.fork()
    if child == 0:
        os.execvp(sys.argv[1], sys.argv[1:])
    try:
        while keep(terminal):
            pass
    except OSError:  # That is how a terminal ends.
        pass
    print(drawn.decode().replace("\r\x1b[K", " <erased>\n"))
    sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
