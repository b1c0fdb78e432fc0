# Did this change add work? Counts alone are cheap, and a busy machine does not change them.
#   wrench diff BEFORE AFTER --max-increase calls=10%
mode: count
threads: false
gc: false
locks: off
