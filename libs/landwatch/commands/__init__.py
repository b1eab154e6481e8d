"""One module a command, each with a click command named `command`.

`landwatch --help` imports them all, so they import anything heavy inside the function.
"""
