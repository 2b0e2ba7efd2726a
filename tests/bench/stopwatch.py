"""Usage: stopwatch.py OUTPUT COMMAND...; prints the command's seconds and peak bytes.

This is a process of its own because a child inherits its parent's peak memory.
"""

import os
import sys
import time


def main(output: str, command: list[str]) -> int:
    # Rewriting a file makes ext4 flush it on closing, which would time the disk.
    if os.path.exists(output):
        os.unlink(output)
    with open(output, "wb") as file:
        to_file = [(os.POSIX_SPAWN_DUP2, file.fileno(), 1)]
        start = time.perf_counter()
        child = os.posix_spawnp(command[0], command, os.environ, file_actions=to_file)
        _, status, usage = os.wait4(child, 0)
        print(time.perf_counter() - start, 1024 * usage.ru_maxrss)
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
