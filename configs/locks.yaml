# Why do threads wait for each other?
#   wrench report PROFILE --view findings
#   wrench report PROFILE --view locks
mode: count
locks: trace         # every acquisition in the included classes, not only the contended ones
threads: 200ms
