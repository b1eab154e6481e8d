"""Starts a supervised program: `python launch.py FOLDER USER PROGRAM ARGUMENT...`.

It enters the folder before it gives up root, which the supervisor cannot do, and it ties the
program's life to the supervisor's, so that no orphan holds a port or a data folder.
"""

import ctypes
import os
import pwd
import signal
import sys

PR_SET_PDEATHSIG = 1

if __name__ == "__main__":
    folder, user, *command = sys.argv[1:]
    os.chdir(folder)
    if user != "-":
        account = pwd.getpwnam(user)
        os.setgroups([])
        os.setgid(account.pw_gid)
        os.setuid(account.pw_uid)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGINT)
    os.execv(command[0], command)
