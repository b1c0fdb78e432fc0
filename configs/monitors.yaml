# Is it the garbage collector, or a stuck thread? Watches a long run and rewrites none of its classes.
#   wrench report PROFILE --view threads
#   wrench report PROFILE --view gc
mode: off
interval: 5s
threads: true
gc: 1s
locks: contention
