# Who creates all these objects? Only constructors are rewritten.
#   wrench report PROFILE --view allocations
#   wrench report PROFILE --view allocation-sites
match: method
include:
  - 'com\.example\..*\.<init>'
gc: 500ms            # shows what the garbage costs
