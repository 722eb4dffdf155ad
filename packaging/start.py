"""What the folder's program runs. It also stands in for `python -P -m MODULE`, which starts each child."""

import runpy
import sys

module = "chimp_studio"
if sys.argv[1:3] == ["-P", "-m"]:
    module = sys.argv[3]
    del sys.argv[1:4]
runpy.run_module(module, run_name="__main__", alter_sys=True)
